// What the window has to tell the user.
#pragma once

#include <string>
#include <vector>

#include "base/stopwatch.hpp"

namespace metamarch::viewer {

struct Message {
  enum class Kind {
    kNews,  ///< Goes by itself. The others stay until they are dismissed.
    kWarning,
    kError,
  };

  Kind kind;
  std::string text;
  Stopwatch age{};
};

}  // namespace metamarch::viewer
