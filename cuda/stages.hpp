// The CUDA stages. Each queues its kernels on the stream and returns; none waits or allocates.
#pragma once

#include "cuda/queue.hpp"
#include "cuda/surface.hpp"

namespace metamarch::gpu {

using AnyField = AnyFieldOf<FieldView>;

struct Run : Queue {
  Setting setting;
  Surface surface;
};

/// The first look at the whole grid. It reduces a volume to its inside bits; for a field, it gives
/// a slot to each brick that the surface may cross.
void survey(const Run& run, const VolumeView& volume);
void survey(const Run& run, const AnyField& field, Turn turn);
void cullCrowd(const Run& run, const FieldView<CubicBalls>& field, Turn turn);

/// Leaves each brick that the surface crosses in a slot, with its inside bits and its counts.
void classify(const Run& run, const VolumeView& volume);
void classify(const Run& run, const AnyField& field, Turn turn);
void classifyCrowd(const Run& run, const FieldView<CubicBalls>& field, Turn turn);
void classifySolids(const Run& run, const FieldView<SolidField>& solids, Turn turn);

/// Turns counts into first indices, and copies the counters to `report`, in pinned memory. To
/// `rank` the slots, it counts each that is not empty as one triangle.
void scan(const Run& run, bool rank, Counters* report);

/// Where generating writes.
struct Output {
  VertexArrays vertices;
  Triangle* triangles;  ///< Null to do without.
  Counts<std::uint64_t> capacity;

  static Output of(const MeshBuffers& out) {
    return {VertexArrays::of(out), out.triangles, {out.vertex_capacity, out.triangle_capacity}};
  }
};

/// Writes the mesh, or nothing at all if it does not fit.
void generate(const Run& run, const VolumeView& volume, const Output& out);
void generate(const Run& run, const AnyField& field, Turn turn, const Output& out);
void generateSolids(const Run& run, const FieldView<SolidField>& solids, Turn turn,
                    const Output& out);

}  // namespace metamarch::gpu
