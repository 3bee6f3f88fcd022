// Writes the mesh of a volume, or of a field that is a sum.
#include "core/sample_type.hpp"
#include "cuda/generate_bricks.cuh"

namespace metamarch::gpu {
namespace {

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
  setting.lattice.listed = {};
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
  generateBricks(setting, surface, Turn{}, out, is_in_slab, [&](Int3 at, std::uint32_t) {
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
    setting.lattice.listed = {};
    turn = {};
    __builtin_assume((out.vertices.colors != nullptr) == Blends);
  }
  const auto always = [](Int3) { return true; };
  generateBricks(setting, surface, turn, out, always, [&](Int3 at, std::uint32_t) {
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
  const Lattice& lattice = run.setting.lattice;
  const bool plain =
      isPlain(out.vertices) && lattice.shift == Int3{} && !lattice.isListed() && turn.count == 1;
  const auto kernel = !plain                           ? generateFieldKernel<Field, false, true>
                      : out.vertices.colors != nullptr ? generateFieldKernel<Field, true, true>
                                                       : generateFieldKernel<Field, true, false>;
  launchOverSlots("generate the mesh", kernel, run, turn, field, turn, out);
}

void generateFrom(const Run& run, const FieldView<SolidField>& solids, Turn turn,
                  const Output& out) {
  generateSolids(run, solids, turn, out);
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
