#include "app/viewer/render/target.hpp"

#include <string>

#include "metamarch/error.hpp"

namespace metamarch::viewer {

Target::Target(std::initializer_list<GLenum> formats, GLenum filter)
    : formats_(formats), textures_(formats.size()), filter_(filter) {}

void Target::bind(glm::ivec2 size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  if (size != size_) allocate(size);
  glViewport(0, 0, size.x, size.y);
}

void Target::copyFrom(const Target& other, GLbitfield buffers) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, other.framebuffer_);
  glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, buffers, GL_NEAREST);
}

void Target::allocate(glm::ivec2 size) {
  const std::string what =
      "a picture of " + std::to_string(size.x) + " x " + std::to_string(size.y);
  size_ = {};
  std::vector<GLenum> colors;
  glActiveTexture(GL_TEXTURE0);  // Renderer keeps this unit free.
  for (std::size_t i = 0; i < formats_.size(); ++i) {
    const bool depth = formats_[i] == GL_DEPTH_COMPONENT24;
    const GLenum slot = depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + colors.size();
    glBindTexture(GL_TEXTURE_2D, textures_[i]);
    glTexImage2D(GL_TEXTURE_2D, 0, formats_[i], size.x, size.y, 0,
                 depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
    gl::checkMemory(what);
    gl::setFilter(filter_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, slot, GL_TEXTURE_2D, textures_[i], 0);
    if (!depth) colors.push_back(slot);
  }
  glDrawBuffers(colors.size(), colors.data());
  glReadBuffer(colors.empty() ? GL_NONE : GL_COLOR_ATTACHMENT0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(Error::Kind::kTooLarge, "OpenGL cannot draw " + what + "; try a smaller size");
  }
  size_ = size;
}

}  // namespace metamarch::viewer
