// Writes the mesh, with a warp for each brick. Vertices and triangles share one kernel: they need
// the same map of the brick, and one warp's wait for samples overlaps another's index arithmetic.
#include "core/sample_type.hpp"
#include "cuda/triangles.cuh"
#include "cuda/vertices.cuh"

namespace metamarch::gpu {
namespace {

struct WarpMemory {
  BrickMap map;
  union {
    VertexStage stage;
    TriangleQueue queue;
  };
};

/// `make_placer(at)` gives what places the vertices of the brick at `at`.
template <class MakePlacer>
__device__ __forceinline__ void generateBricks(const Setting& setting, const Surface& surface,
                                               const MeshBuffers& out, MakePlacer make_placer) {
  __shared__ WarpMemory memories[kWarps];
  WarpMemory& memory = memories[warpIndex()];
  const Lattice& lattice = setting.lattice;
  const Counts<std::uint64_t> total = surface.counters->total;
  if (total.vertices > out.vertex_capacity || total.triangles > out.triangle_capacity) return;

  const std::uint32_t slots = surface.usableSlots();
  for (std::uint32_t slot = warpInGrid(); slot < slots; slot += warpsInGrid()) {
    const Brick& brick = surface.bricks[slot];
    const Int3 at = brick.at;
    const Counts<std::uint16_t> counts = brick.counts;
    if (counts.vertices == 0 && counts.triangles == 0) continue;
    const std::uint64_t first_triangle =
        surface.groups[lattice.blockIndex(blockOf(at)) / kGroupBlocks].triangles +
        brick.first.triangles;

    memory.map.load(lattice, surface, at);
    writeTriangles(memory.map, setting.placement.mirrored, memory.queue,
                   out.triangles + first_triangle);
    if (counts.vertices == 0) continue;
    auto placer = make_placer(at);
    writeVertices(setting, memory.map, lattice.firstSample(at), placer, memory.stage, out);
  }
}

template <class Sample>
__global__ void __launch_bounds__(kThreads)
    generateVolumeKernel(Setting setting, Surface surface, const Sample* data, MeshBuffers out) {
  const Lattice& lattice = setting.lattice;
  generateBricks(setting, surface, out, [&](Int3 at) {
    const Int3 first = lattice.firstSample(at);
    return VolumePlacer<Sample>{{data, lattice.dims}, first, isNearBorder(lattice, first)};
  });
}

template <class Field>
__global__ void __launch_bounds__(kThreads)
    generateFieldKernel(Setting setting, Surface surface, FieldView<Field> field, MeshBuffers out) {
  __shared__ NearbyList lists[kWarps];
  generateBricks(setting, surface, out, [&](Int3 at) {
    return FieldPlacer<Field>{nearBrick(setting.lattice, field, at, lists[warpIndex()])};
  });
}

template <class Sample>
void generateFrom(const Run& run, const Sample* data, const MeshBuffers& out) {
  launchOverSlots("generate the mesh", generateVolumeKernel<Sample>, run, data, out);
}

template <class Field>
void generateFrom(const Run& run, const FieldView<Field>& field, const MeshBuffers& out) {
  launchOverSlots("generate the mesh", generateFieldKernel<Field>, run, field, out);
}

}  // namespace

void generate(const Run& run, const VolumeView& volume, const MeshBuffers& out) {
  visitSampleType(volume.type, [&](auto sample) {
    generateFrom(run, static_cast<const decltype(sample)*>(volume.data), out);
  });
}

void generate(const Run& run, const AnyField& field, const MeshBuffers& out) {
  std::visit([&](const auto& view) { generateFrom(run, view, out); }, field);
}

}  // namespace metamarch::gpu
