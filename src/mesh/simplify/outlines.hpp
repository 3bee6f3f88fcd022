// The crisp borders between a mesh's colours, such as sheet/color_borders.hpp makes. Each is a thin
// strip of triangles, with a chain of vertices along either side:
//
//      red    o-----o-------o-----o     A vertex that left its chain would drag the other colour
//             | `-. |  _.-' | `-. |     with it, in a long whisker. So it moves only along that,
//     white   o-----o-------o-----o     and costs as much as the chain then strays.
#pragma once

#include "mesh/simplify/fan.hpp"

namespace metamarch::simplify {

class Outlines {
 public:
  /// `surface` starts as a copy of `input`. `colors` may be empty.
  Outlines(const Surface& input, std::span<const Color> colors, const Surface& surface);

  /// Whether a vertex is on a chain or next to one, where the least move may change its colour.
  bool isNear(std::uint32_t vertex) const { return near_.size() > 0 && near_[vertex] != 0; }

  /// What a fan's collapses do to the outlines.
  struct Moves {
    std::uint32_t along = 0;  ///< A bit for each slot that is next on the centre's chain.
    double squared_along = 0;
    double squared_aside = 0;

    double squaredCost(int onto) const {
      return (along >> onto & 1) != 0 ? squared_along : squared_aside;
    }
  };
  Moves movesOf(const Fan& fan) const;

 private:
  /// A vertex's neighbours on its chain in the input. Both are kNone if it is on no chain, and the
  /// vertex itself if it is on several.
  struct Link {
    std::uint32_t before;
    std::uint32_t after;
  };

  /// The nearest vertex that is left, one way along a chain.
  std::uint32_t follow(std::uint32_t vertex, std::uint32_t Link::*way) const;

  const Surface& surface_;
  Array<Link> links_;  ///< Empty if there are no chains, like `near_`.
  Array<std::uint8_t> near_;
};

}  // namespace metamarch::simplify
