// The derivative of a vertex of marching cubes by the two samples of its edge.
//
// Between samples a and b the vertex lies at t = (level - a) / (b - a), so
//
//   dt/da = (1 - t) / (a - b)      dt/db = t / (a - b)
#pragma once

#include <cfloat>
#include <cmath>

#include "core/job.hpp"
#include "core/layout.hpp"
#include "core/sample_type.hpp"

namespace metamarch {

struct GradientJob {
  VolumeSource volume;
  Lattice lattice;
  Float3 steps[3];  ///< For each axis, from one sample to the next in the world.
  float margin;     ///< As in Placement.
  std::size_t vertices;
  const GridEdge* edges;
  const Vec3f* position_gradients;
  float* sums;
  Int3 sum_strides;

  /// Calls add(sum, term) for each end of the vertex's edge, if the vertex moves with them.
  template <class Sample, class Add>
  METAMARCH_HD void spread(std::size_t vertex, const Add& add) const {
    const auto [start, axis, along] = edges[vertex];
    const Int3 from{start[0], start[1], start[2]};
    const Int3 to = from + Int3{axis == 0, axis == 1, axis == 2};
    const bool held = fminf(along, 1 - along) <= margin + FLT_EPSILON;
    if (held || !lattice.hasSample(from) || !lattice.hasSample(to)) return;

    const auto* samples = static_cast<const Sample*>(volume.data);
    const auto drop = static_cast<double>(samples[sampleOffset(volume.strides, from)]) -
                      static_cast<double>(samples[sampleOffset(volume.strides, to)]);
    if (!(fabs(drop) > 0 && fabs(drop) <= DBL_MAX)) return;
    const Float3 step = axis == 0 ? steps[0] : axis == 1 ? steps[1] : steps[2];
    const Vec3f& pull = position_gradients[vertex];
    const auto rate =
        static_cast<float>((pull[0] * step.x + pull[1] * step.y + pull[2] * step.z) / drop);
    add(sums[sampleOffset(sum_strides, from)], rate * (1 - along));
    add(sums[sampleOffset(sum_strides, to)], rate * along);
  }
};

}  // namespace metamarch
