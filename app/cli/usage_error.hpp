#pragma once

#include <stdexcept>

namespace metamarch {

/// A wrong command line, which gives exit status 2. Any other exception gives 1.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace metamarch
