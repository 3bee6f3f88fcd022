#include "mesh/simplify/outlines.hpp"

#include <algorithm>

#include "mesh/simplify/distance.hpp"

namespace metamarch::simplify {
namespace {

double squaredDistance(const Surface& surface, std::uint32_t a, std::uint32_t b) {
  const Vec3 apart = difference(surface.point(a), surface.point(b));
  return dot(apart, apart);
}

double squaredLongestSpoke(const Surface& input, std::uint32_t vertex) {
  double longest = 0;
  const std::uint32_t first = input.leaving[vertex];
  for (std::uint32_t spoke = first; spoke != kNone;) {
    longest = std::max(longest, squaredDistance(input, vertex, input.end(spoke)));
    spoke = input.twin(previousEdge(spoke));
    if (spoke == first) break;
  }
  return longest;
}

/// Whether the colour changes much along an edge that is far shorter than those beside it.
bool isJump(const Surface& input, std::span<const Color> colors, std::uint32_t edge) {
  constexpr int kLeastContrast = 8;
  constexpr double kShorter = 8;
  const std::uint32_t from = input.start(edge);
  const std::uint32_t to = input.end(edge);
  const Color a = colors[from];
  const Color b = colors[to];
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) >=
             kLeastContrast &&
         kShorter * kShorter * squaredDistance(input, from, to) <
             std::max(squaredLongestSpoke(input, from), squaredLongestSpoke(input, to));
}

/// The faces of the strips, in order. A strip goes on at both ends, unlike the two slivers beside a
/// short edge that happens to lie in a steep blend.
Array<std::uint32_t> stripFaces(const Surface& input, std::span<const Color> colors) {
  const Array<std::uint32_t> jumping = indicesWhere(input.faces.size(), [&](std::uint32_t face) {
    return isJump(input, colors, 4 * face) || isJump(input, colors, 4 * face + 1) ||
           isJump(input, colors, 4 * face + 2);
  });
  const auto goes_on = [&](std::uint32_t twin) {
    return twin == kNone || std::ranges::binary_search(jumping, faceOf(twin));
  };
  return indicesWhere(
      jumping.size(),
      [&](std::uint32_t face) {
        return std::ranges::count_if(input.faces[face].twins, goes_on) >= 2;
      },
      [&](std::size_t i) { return jumping[i]; });
}

}  // namespace

Outlines::Outlines(const Surface& input, std::span<const Color> colors, const Surface& surface)
    : surface_(surface) {
  if (colors.empty()) return;
  const Array<std::uint32_t> strips = stripFaces(input, colors);
  if (strips.size() == 0) return;

  links_ = Array<Link>(colors.size(), {kNone, kNone});
  const auto join = [&](std::uint32_t vertex, std::uint32_t Link::*way, std::uint32_t other) {
    Link& link = links_[vertex];
    if (link.*way == kNone) {
      link.*way = other;
    } else {
      link = {vertex, vertex};
    }
  };
  for (const std::uint32_t face : strips) {
    for (std::uint32_t edge = 4 * face; edge < 4 * face + 3; ++edge) {
      const std::uint32_t twin = input.twin(edge);
      if (twin != kNone && std::ranges::binary_search(strips, faceOf(twin))) continue;
      join(input.start(edge), &Link::after, input.end(edge));
      join(input.end(edge), &Link::before, input.start(edge));
    }
  }

  near_ = Array<std::uint8_t>(colors.size(), 0);
  parallelFor(input.faces.size(), [&](std::size_t face) {
    const Triangle& corners = input.faces[face].corners;
    if (std::ranges::all_of(corners, [&](std::uint32_t v) { return links_[v].after == kNone; })) {
      return;
    }
    for (const std::uint32_t vertex : corners) storeShared(near_[vertex], 1);
  });
}

std::uint32_t Outlines::follow(std::uint32_t vertex, std::uint32_t Link::*way) const {
  for (;;) {
    const std::uint32_t next = links_[vertex].*way;
    if (next == kNone || next == vertex) return vertex;
    if (surface_.leaving[next] != kNone) return next;
    vertex = next;
  }
}

Outlines::Moves Outlines::movesOf(const Fan& fan) const {
  Moves moves;
  if (links_.size() == 0 || links_[fan.centre].after == kNone) return moves;
  const std::uint32_t before = follow(fan.centre, &Link::before);
  const std::uint32_t after = follow(fan.centre, &Link::after);
  for (int slot = 0; slot < fan.size; ++slot) {
    if (fan.ring[slot] == before || fan.ring[slot] == after) moves.along |= 1U << slot;
    moves.squared_aside =
        std::max(moves.squared_aside, squaredDistance(surface_, fan.centre, fan.ring[slot]));
  }

  const Vec3 start = surface_.point(before);
  const Vec3 chord = difference(surface_.point(after), start);
  for (const auto way : {&Link::before, &Link::after}) {
    const std::uint32_t end = way == &Link::before ? before : after;
    for (std::uint32_t at = fan.centre; at != end; at = links_[at].*way) {
      moves.squared_along =
          std::max(moves.squared_along,
                   squaredDistanceToSegment(difference(surface_.point(at), start), chord));
    }
  }
  return moves;
}

}  // namespace metamarch::simplify
