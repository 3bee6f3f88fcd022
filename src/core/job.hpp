// A source and its options, checked and reduced to what a back end needs.
#pragma once

#include <span>
#include <variant>

#include "core/elements.hpp"
#include "core/lattice.hpp"
#include "core/particles.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

/// The level, in the units of the stored samples.
struct Level {
  double value;
  /// The samples from `low` to `high` are inside. Both are exact in the samples' type.
  double low;
  double high;
  /// The same three as floats, since most GPUs convert doubles slowly.
  float field_value;
  float field_low;
  float field_high;
};

/// How close to a sample a vertex may come, in cells. It keeps vertices apart and triangles from
/// collapsing where a sample equals the level, and float32 still resolves it at index 32,768.
inline constexpr float kEdgeMargin = 1.0F / 256;

/// From sample coordinates to output coordinates.
struct Placement {
  Float3 pivot;  ///< A sample in the middle. Subtracting it first is exact, and saves precision.
  Float3 rows[3];
  Float3 offset;          ///< A point p goes to rows * (p - pivot) + offset.
  Float3 normal_rows[3];  ///< From a gradient to an outward normal of any length.
  Float3 edge_rows[3];    ///< From a step along an axis to a unit vector.
  float margin;           ///< kEdgeMargin, or more if float32 needs it.
  bool mirrored;
};

struct VolumeSource {
  const void* data;
  SampleType type;
  Memory memory;
};

template <class Element>
struct ElementSource {
  std::span<const Element> elements;  ///< In host memory.
  Falloff falloff;
};

/// What every stage needs, whatever the source.
struct Setting {
  Lattice lattice;
  Level level;
  Placement placement;
};

struct Job {
  Setting setting;
  std::variant<VolumeSource, ElementSource<Ball>, ElementSource<Shape>, ParticleSource> source;
  bool colored;
};

}  // namespace metamarch
