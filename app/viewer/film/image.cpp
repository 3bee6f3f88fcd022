#include "app/viewer/film/image.hpp"

#include <GL/glew.h>
#include <stb_image_write.h>

#include <algorithm>

#include "metamarch/io.hpp"

namespace metamarch::viewer {

Image readPixels(unsigned framebuffer, glm::ivec2 size, bool with_alpha) {
  Image image{size, with_alpha ? 4 : 3, {}};
  const std::size_t row = static_cast<std::size_t>(size.x) * image.channels;
  image.bytes.resize(row * size.y);
  std::uint8_t* bytes = image.bytes.data();
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, with_alpha ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE, bytes);
  for (int y = 0; y < size.y / 2; ++y) {
    std::swap_ranges(bytes + y * row, bytes + (y + 1) * row, bytes + (size.y - 1 - y) * row);
  }
  for (std::size_t i = 0; with_alpha && i < image.bytes.size(); i += 4) {
    const int alpha = std::max<int>(bytes[i + 3], 1);
    for (int channel = 0; channel < 3; ++channel)
      bytes[i + channel] = std::min(bytes[i + channel] * 255 / alpha, 255);
  }
  return image;
}

void writePng(const std::filesystem::path& path, const Image& image) {
  std::string png;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &png, image.size.x, image.size.y, image.channels,
                             image.bytes.data(), 0) == 0) {
    throw Error(Error::Kind::kTooLarge, path.string() + ": out of memory; try a smaller picture");
  }
  writeFile(path, png);
}

}  // namespace metamarch::viewer
