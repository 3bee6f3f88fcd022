// Files compiled into the program by metamarch_embed, in cmake/Targets.cmake.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace metamarch {

struct EmbeddedFile {
  std::string_view name;   ///< Without its folder.
  std::string_view bytes;  ///< Followed by a zero byte.
};

/// The contents of a file that the build is known to embed.
inline std::string_view embeddedBytes(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.bytes;
  }
  throw std::logic_error(std::string(name) + " is missing from metamarch_embed");
}

}  // namespace metamarch
