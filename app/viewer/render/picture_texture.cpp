#include "app/viewer/render/picture_texture.hpp"

#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "base/mapped_file.hpp"
#include "base/text.hpp"
#include "metamarch/error.hpp"

namespace metamarch::viewer {
namespace {

constexpr GLint kLargestSide = 8192;

}  // namespace

bool isPictureName(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

void PictureTexture::load(const std::filesystem::path& path) {
  size_ = {};
  const MappedFile file(path);
  try {
    decode(file.bytes());
  } catch (const Error& error) {
    throw Error(error.kind(), path.string() + ": " + error.what());
  }
}

void PictureTexture::decode(std::string_view bytes) {
  size_ = {};
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int length = std::min<std::size_t>(bytes.size(), INT_MAX);
  glm::ivec2 size(0);
  GLint most = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
  most = std::min(most, kLargestSide);
  if (stbi_info_from_memory(data, length, &size.x, &size.y, nullptr) != 0 &&
      std::max(size.x, size.y) > most)
    throw Error(Error::Kind::kTooLarge,
                "a picture may have at most " + showCount(most) + " pixels on a side");
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(data, length, &size.x, &size.y, nullptr, 4), stbi_image_free);
  if (!pixels)
    throw Error(Error::Kind::kInvalidInput, std::string("it cannot be read as a PNG or a JPEG (") +
                                                stbi_failure_reason() + ")");
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               pixels.get());
  glGenerateMipmap(GL_TEXTURE_2D);
  gl::checkMemory("the picture");
  gl::setFilter(GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  size_ = size;
}

}  // namespace metamarch::viewer
