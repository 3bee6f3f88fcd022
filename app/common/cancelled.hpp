// How long work ends early.
#pragma once

#include <exception>

namespace metamarch {

/// Thrown when the user cancels. No file is left half written.
struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace metamarch
