// Elements as the back ends evaluate them: frozen at one time, in sample coordinates, and scaled so
// that the falloff ends at distance 1.
#pragma once

#include <variant>

#include "core/host_device.hpp"
#include "metamarch/source.hpp"

namespace metamarch {

struct Float3 {
  float x, y, z;
  bool operator==(const Float3&) const = default;
};

/// The largest magnitude of an element's scale. With the limit on strength, it keeps sums finite.
inline constexpr float kHugeFactor = 1e15F;

struct alignas(16) Ball {
  float scale;    ///< 1 / R
  Float3 offset;  ///< A point p is at scale * p + offset in the ball's frame.
  float strength;
  Float3 color;  ///< Linear.
};

/// The general element: a rounded box under any rotation and scale.
struct alignas(16) Shape {
  Float3 rows[3];
  Float3 offset;  ///< A point p is at rows * p + offset in the shape's frame.
  float strength;
  Float3 color;  ///< Linear.
  Float3 extent;
  Float3 reach_min;  ///< The box outside which a cubic falloff is zero.
  Float3 reach_max;
};

/// An element type and a falloff, known at compile time.
template <class ElementType, Falloff Kind>
struct FieldKind {
  using Element = ElementType;
  static constexpr bool kBounded = Kind == Falloff::kCubic;
};

/// Solids are not a sum: see core/tape.hpp.
struct Step;
struct SolidField {
  using Element = Step;
};

/// A back end's view of a field, of any kind.
template <template <class> class View>
using AnyFieldOf = std::variant<View<FieldKind<Ball, Falloff::kCubic>>,
                                View<FieldKind<Ball, Falloff::kInverseSquare>>,
                                View<FieldKind<Shape, Falloff::kCubic>>,
                                View<FieldKind<Shape, Falloff::kInverseSquare>>, View<SolidField>>;

/// Calls `visitor` with the FieldKind for a falloff known at run time.
template <class Element, class Visitor>
decltype(auto) visitFalloff(Falloff falloff, Visitor&& visitor) {
  if (falloff == Falloff::kCubic) return visitor(FieldKind<Element, Falloff::kCubic>{});
  return visitor(FieldKind<Element, Falloff::kInverseSquare>{});
}

/// How far, in cells, every test of an element against a box looks beyond it. Bricks must agree on
/// the samples that they share, so rounding may never hide an element from one of them.
inline constexpr float kReachSlack = 1.0F / 32;

}  // namespace metamarch
