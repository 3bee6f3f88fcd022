// The words of the scene format. Each list is in the order of its enum.
#pragma once

#include <array>
#include <string_view>

#include "metamarch/scene.hpp"

namespace metamarch::io {

template <std::size_t Size>
using Names = std::array<std::string_view, Size>;

inline constexpr Names<2> kKindNames{"metaballs", "solids"};
inline constexpr Names<2> kFalloffNames{"cubic", "inverse-square"};
inline constexpr Names<4> kUnitNames{"mm", "cm", "m", "in"};
inline constexpr Names<4> kOperationNames{"add", "subtract", "intersect", "paint"};
inline constexpr Names<4> kEaseNames{"linear", "smooth", "in", "out"};
inline constexpr Names<9> kShapeNames{"metaball", "sphere", "ellipsoid", "box",  "cylinder",
                                      "cone",     "torus",  "curve",     "group"};

/// A shape's own keys.
struct ShapeWords {
  std::string_view required;
  std::string_view optional;
};

inline const ShapeWords& wordsOf(ShapeKind shape) {
  static constexpr std::array<ShapeWords, kShapeNames.size()> kWords{{
      {"position radius", "strength extent"},
      {"radius", ""},
      {"size", ""},
      {"size", "round"},
      {"radius height", "round"},
      {"radius height", "top_radius round"},
      {"radius tube", ""},
      {"points", ""},
      {"elements", ""},
  }};
  return kWords.at(static_cast<std::size_t>(shape));
}

}  // namespace metamarch::io
