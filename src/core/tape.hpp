// Solids as the back ends evaluate them: frozen at one time, in sample coordinates, and laid out as
// a tape, a flat list of steps that are folded into one result from first to last.
//
//   cylinder   (   torus   sphere   )   box        A group is an opening step, its members, and a
//   add            add     add      add subtract   closing step that has the group's operation.
#pragma once

#include <cstdint>
#include <span>

#include "core/elements.hpp"

namespace metamarch {

/// A step's place on the tape, in the low bits, and what is needed to skim it.
using Entry = std::uint32_t;
inline constexpr Entry kStepIndex = (1U << 24) - 1;
inline constexpr Entry kOpens = 1U << 24;
inline constexpr Entry kCloses = 1U << 25;
inline constexpr Entry kPaints = 1U << 26;
inline constexpr Entry kKeepsColor = 1U << 27;  ///< A cut that shows the colour of what it cuts.
inline constexpr Entry kColorOnly = 1U << 28;   ///< In a brick's list: no value there needs it.
inline constexpr Entry kCuts = 1U << 29;        ///< It subtracts or intersects.
inline constexpr Entry kIntersects = 1U << 30;
inline constexpr Entry kHollows = 1U << 31;  ///< It has a shell.

/// An element can open one group for its copies and one for its members or pieces.
inline constexpr int kMaxOpenGroups = 2 * (kMaxNesting + 1);

/// The distance to nothing, in cells. No shape is so far, and its square is a finite float.
inline constexpr float kNothing = 1e18F;

/// The shapes with their rounding taken off, and what their `sizes` are.
enum class Core : std::uint32_t {
  kPoint,
  kBox,        ///< The half-sizes.
  kFrustum,    ///< Its side: the radius at its middle, half its length, and its normal (ρ, y).
  kCircle,     ///< The radius.
  kEllipsoid,  ///< The semi-axes, and the least of them.
  /// Part of a curve, with no frame of its own. Its centre line is rows[0] + rows[1] t + rows[2]
  /// t², and `offset` has the same for its radius. The sizes give a first guess at t: see
  /// nearestOnChord.
  kPiece,
};

struct alignas(16) Step {
  Float3 rows[3]{};  ///< Orthonormal, so distances stay in cells.
  Float3 offset{};   ///< A point p is at rows * p + offset in the shape's frame.
  float sizes[4]{};
  Entry entry{};
  Core core{};
  float rounding{};  ///< How far the surface is from the core.
  float shell{};
  /// The operation is outer * smin(outer * a, inner * d), where each of these is 1 or -1.
  float outer{};
  float inner{};
  float blend{};
  float blend_slope{};  ///< 1 / (2 blend), or 0 with no blend.
  Float3 color{};       ///< Linear.
  float slack{};        ///< How far it may be from an estimate of its distance, rounding included.
};

struct SolidSource {
  std::span<const Step> steps;  ///< In host memory.
};

}  // namespace metamarch
