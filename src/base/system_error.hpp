// Turning errno into an Error.
#pragma once

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

#include "metamarch/error.hpp"

namespace metamarch {

/// "PATH: cannot ACTION: " and the text for errno.
[[noreturn]] inline void failSystem(const std::filesystem::path& path, const std::string& action) {
  const int code = errno;
  throw Error(code == ENOMEM ? Error::Kind::kTooLarge : Error::Kind::kIo,
              path.string() + ": cannot " + action + ": " + std::generic_category().message(code));
}

}  // namespace metamarch
