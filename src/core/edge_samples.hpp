// Reads what a vertex needs from a volume: both ends of its edge, and their central differences.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

#include "core/brick.hpp"
#include "core/job.hpp"
#include "core/layout.hpp"
#include "core/sample_type.hpp"

namespace metamarch {

/// Differences of samples, all in one arbitrary unit that float32 can hold.
struct EdgeSamples {
  float height;  ///< Of the edge's first sample above the level.
  float drop;    ///< From the first sample to the second.
  Float3 at_start;
  Float3 at_end;  ///< Gradients.
};

/// How much of an edge to read, and with what care.
enum class EdgeRead {
  kInner,       ///< Both its ends and all their neighbours are in the grid.
  kNearBorder,  ///< They may not be.
  kEndsOnly,    ///< No gradient is wanted.
};

template <class Sample>
struct VolumeReader {
  const Sample* data;
  Int3 dims;
  Int3 strides;

  METAMARCH_HD const Sample* address(Int3 at) const { return data + sampleOffset(strides, at); }

  /// a - b, taken in a type that loses nothing. `unit` only matters for doubles.
  static METAMARCH_HD float difference(Sample a, Sample b, double unit) {
    if constexpr (std::is_same_v<ValueOf<Sample>, double>) {
      return static_cast<float>((a - b) * unit);
    } else if constexpr (std::is_integral_v<Sample> && sizeof(Sample) == 4) {
      return static_cast<float>(std::int64_t{a} - b);
    } else {
      return static_cast<float>(a - b);
    }
  }

  /// Twice the derivative along one axis: central, or one-sided at the border.
  template <bool NearBorder>
  static METAMARCH_HD float slope(const Sample* sample, int stride, int index, int size,
                                  double unit) {
    if constexpr (!NearBorder) return difference(sample[stride], sample[-stride], unit);
    const bool first = index == 0;
    const bool last = index == size - 1;
    const float rise = difference(sample[last ? 0 : stride], sample[first ? 0 : -stride], unit);
    return first || last ? 2 * rise : rise;
  }

  template <bool NearBorder>
  METAMARCH_HD Float3 gradient(const Sample* sample, Int3 at, double unit) const {
    return {slope<NearBorder>(sample, strides.x, at.x, dims.x, unit),
            slope<NearBorder>(sample, strides.y, at.y, dims.y, unit),
            slope<NearBorder>(sample, strides.z, at.z, dims.z, unit)};
  }

  METAMARCH_HD Int3 clamped(Int3 at) const {
    return {clampInt(at.x, 0, dims.x - 1), clampInt(at.y, 0, dims.y - 1),
            clampInt(at.z, 0, dims.z - 1)};
  }

  /// Reads the edge with this id in the brick that starts at sample `first`.
  template <EdgeRead Mode>
  METAMARCH_HD EdgeSamples read(Int3 first, int id, const Level& level) const {
    constexpr bool kInner = Mode == EdgeRead::kInner;
    Int3 from = first + edgeSample(id);
    Int3 to = from + edgeStep(id);
    if constexpr (!kInner) {
      from = clamped(from);
      to = clamped(to);
    }
    const Sample* start = address(from);
    const Sample* end = kInner ? start + component(strides, edgeAxisOf(id)) : address(to);
    return readBetween<Mode>(start, end, level, from, to);
  }

  /// The same from the addresses of the edge's ends. Their places only matter near the border.
  template <EdgeRead Mode>
  METAMARCH_HD EdgeSamples readBetween(const Sample* start, const Sample* end, const Level& level,
                                       Int3 from = {}, Int3 to = {}) const {
    constexpr bool kInner = Mode == EdgeRead::kInner;
    double unit = 1;
    if constexpr (std::is_same_v<ValueOf<Sample>, double>) {
      const double drop = fabs(*start - *end);
      if (drop > 1e-300 && drop < 1e300) unit = 1 / drop;
    }
    float height = 0;
    if constexpr (std::is_same_v<ValueOf<Sample>, float>) {
      height = *start - level.field_value;
    } else {
      height = static_cast<float>((*start - level.value) * unit);
    }
    EdgeSamples samples{height, difference(*start, *end, unit), {}, {}};
    if constexpr (Mode != EdgeRead::kEndsOnly) {
      samples.at_start = gradient<!kInner>(start, from, unit);
      samples.at_end = gradient<!kInner>(end, to, unit);
    }
    return samples;
  }
};

/// Whether a brick's vertices need samples beyond the grid.
METAMARCH_HD bool isNearBorder(const Lattice& lattice, Int3 first) {
  return !lattice.hasCube(first - Int3{1, 1, 1}, kBrickSamples + 2);
}

METAMARCH_HD EdgeRead edgeReadFor(const Lattice& lattice, Int3 first, bool normals) {
  if (!normals) return EdgeRead::kEndsOnly;
  return isNearBorder(lattice, first) ? EdgeRead::kNearBorder : EdgeRead::kInner;
}

}  // namespace metamarch
