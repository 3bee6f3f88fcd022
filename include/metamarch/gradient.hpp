// Differentiating marching cubes: from a loss on a mesh's vertices back to its volume's samples.
#pragma once

#include <span>

#include "metamarch/mesher.hpp"

namespace metamarch {

/// An array of float32 with the dimensions of a volume.
struct SampleGradients {
  float* data = nullptr;
  Strides strides{};
};

/// Given a loss's gradient for each vertex's position, adds its gradient for each stored sample to
/// `sums`. The mesh is that of `volume` and `options`, which must have asked for its `edges`, with
/// no labels and no smoothing. Otherwise it throws Error.
///
/// A vertex that does not move with its samples adds nothing: one on a cap, one beside a sample
/// that is not finite, and one that is held 1/256 of a cell off the end of its edge.
///
/// Every array is in the same memory as the volume. On the GPU the work is only queued on the
/// stream, and the order of a sample's terms may vary.
void addGradient(const Volume& volume, const MeshOptions& options, std::span<const GridEdge> edges,
                 std::span<const Vec3f> position_gradients, const SampleGradients& sums,
                 CUstream_st* stream = nullptr);

}  // namespace metamarch
