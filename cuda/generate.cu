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

/// Generates the bricks that `is_wanted(at)`. `make_placer(at)` gives what places their vertices.
template <class IsWanted, class MakePlacer>
__device__ __forceinline__ void generateBricks(const Setting& setting, const Surface& surface,
                                               Turn turn, const Output& out, IsWanted is_wanted,
                                               MakePlacer make_placer) {
  __shared__ WarpMemory memories[kWarps];
  WarpMemory& memory = memories[warpIndex()];
  const Lattice& lattice = setting.lattice;
  const Counts<std::uint64_t> total = surface.scanned->total;
  if (total.vertices > out.capacity.vertices || total.triangles > out.capacity.triangles) return;

  const std::uint32_t slots = surface.usableSlots(surface.scanned);
  for (std::uint32_t slot = firstItem(turn); slot < slots; slot += itemStride(turn)) {
    const Brick& brick = surface.bricks[slot];
    const Int3 at = brick.at;
    const Counts<std::uint16_t> counts = brick.counts;
    if ((counts.vertices == 0 && counts.triangles == 0) || !is_wanted(at)) continue;
    const std::uint64_t first_triangle =
        surface.groups[lattice.blockIndex(blockOf(at)) / kGroupBlocks].triangles +
        brick.first.triangles;

    memory.map.load(lattice, surface, at);
    if (out.triangles != nullptr) {
      writeTriangles(memory.map, setting.placement.mirrored, memory.queue,
                     out.triangles + first_triangle);
    }
    if (counts.vertices == 0) continue;
    auto placer = make_placer(at);
    writeVertices(setting, memory.map, lattice.firstSample(at), placer, memory.stage, out.vertices);
  }
}

// Each kernel has a plain form, for the usual job, which overwrites the arguments that it
// knows with constants, so that the compiler drops what it has no use for. On an H100 that is 3 to
// 5% of its time.
bool isPlain(const VertexArrays& out) {
  return out.normals != nullptr && out.edges == nullptr && out.attribute == nullptr;
}

__device__ __forceinline__ void assumePlain(Output& out) {
  __builtin_assume(out.triangles != nullptr);
  __builtin_assume(out.vertices.positions != nullptr);
  __builtin_assume(out.vertices.normals != nullptr);
  out.vertices.edges = nullptr;
  out.vertices.attribute = nullptr;
  out.vertices.crossings = nullptr;
}

template <class Sample, bool Plain>
__global__ void __launch_bounds__(kThreads)
    generateVolumeKernel(Setting setting, Surface surface, VolumeReader<Sample> reader,
                         IndexBox slab, Output out) {
  if constexpr (Plain) {
    assumePlain(out);
    reader.strides.x = 1;
  }
  const Lattice& lattice = setting.lattice;
  const auto is_in_slab = [&](Int3 at) {
    const auto within = [](int first, int from, int size) {
      return static_cast<unsigned>(max(first, 0) - from) < static_cast<unsigned>(size);
    };
    const Int3 first = lattice.firstSample(at);
    return Plain || (within(first.x, slab.first.x, slab.size.x) &
                     within(first.y, slab.first.y, slab.size.y) &
                     within(first.z, slab.first.z, slab.size.z));
  };
  generateBricks(setting, surface, Turn{}, out, is_in_slab, [&](Int3 at) {
    const Int3 first = lattice.firstSample(at);
    return VolumePlacer<Sample>{reader, first,
                                edgeReadFor(lattice, first, out.vertices.needsGradients())};
  });
}

template <class Field, bool Plain, bool Blends>
__global__ void __launch_bounds__(kThreads)
    generateFieldKernel(Setting setting, Surface surface, FieldView<Field> field, Turn turn,
                        Output out) {
  __shared__ NearbyList lists[kWarps];
  if constexpr (Plain) {
    assumePlain(out);
    setting.lattice.shift = {};
    turn = {};
    __builtin_assume((out.vertices.colors != nullptr) == Blends);
  }
  const auto always = [](Int3) { return true; };
  generateBricks(setting, surface, turn, out, always, [&](Int3 at) {
    return FieldPlacer<Field, Blends>{nearBrick(setting.lattice, field, at, lists[warpIndex()])};
  });
}

template <class Sample>
void generateFrom(const Run& run, const VolumeView& volume, const Output& out) {
  const VolumeReader<Sample> reader{static_cast<const Sample*>(volume.data),
                                    run.setting.lattice.dims, volume.strides};
  const bool plain =
      isPlain(out.vertices) && reader.strides.x == 1 && volume.slab.size == reader.dims;
  launchOverSlots("generate the mesh",
                  plain ? generateVolumeKernel<Sample, true> : generateVolumeKernel<Sample, false>,
                  run, Turn{}, reader, volume.slab, out);
}

template <class Field>
void generateFrom(const Run& run, const FieldView<Field>& field, Turn turn, const Output& out) {
  const bool plain =
      isPlain(out.vertices) && run.setting.lattice.shift == Int3{} && turn.count == 1;
  const auto kernel = !plain                           ? generateFieldKernel<Field, false, true>
                      : out.vertices.colors != nullptr ? generateFieldKernel<Field, true, true>
                                                       : generateFieldKernel<Field, true, false>;
  launchOverSlots("generate the mesh", kernel, run, turn, field, turn, out);
}

void generateFrom(const Run& run, const FieldView<SolidField>& solids, Turn turn,
                  const Output& out) {
  launchOverSlots("generate the mesh", generateFieldKernel<SolidField, false, true>, run, turn,
                  solids, turn, out);
}

}  // namespace

void generate(const Run& run, const VolumeView& volume, const Output& out) {
  visitSampleType(volume.type,
                  [&](auto sample) { generateFrom<decltype(sample)>(run, volume, out); });
}

void generate(const Run& run, const AnyField& field, Turn turn, const Output& out) {
  std::visit([&](const auto& view) { generateFrom(run, view, turn, out); }, field);
}

}  // namespace metamarch::gpu
