// The rules and limits for a scene.
#pragma once

#include <optional>
#include <string>

#include "metamarch/error.hpp"
#include "metamarch/scene.hpp"

namespace metamarch {

struct SceneFault {
  std::string place;  ///< Such as "elements[3].elements[0]", or empty for the scene itself.
  std::string key;    ///< The one at fault there.
  std::string cause;
  Error::Kind kind = Error::Kind::kInvalidInput;

  std::string message() const { return place.empty() ? cause : place + ": " + cause; }
};

/// The first fault, if there is any. Its time does not depend on how many copies the scene asks
/// for.
std::optional<SceneFault> faultOf(const Scene& scene);

}  // namespace metamarch
