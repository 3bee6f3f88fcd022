// Writes the mesh of a volume.
#include "core/sample_type.hpp"
#include "cuda/generate_bricks.cuh"
#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

/// Eight thread blocks with 64 registers to a thread are quicker than nine or ten with fewer.
template <class Sample, bool Plain>
__global__ void __launch_bounds__(kThreads, 8)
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
  generateBricks(setting, surface, Turn{}, out, is_in_slab,
                 [&](Int3 at, std::uint32_t, auto write) {
                   const Int3 first = lattice.firstSample(at);
                   switch (edgeReadFor(lattice, first, out.vertices.needsGradients())) {
                     case EdgeRead::kInner:
                       return write(VolumePlacer<Sample, EdgeRead::kInner>{reader, first});
                     case EdgeRead::kNearBorder:
                       return write(VolumePlacer<Sample, EdgeRead::kNearBorder>{reader, first});
                     case EdgeRead::kEndsOnly:
                       return write(VolumePlacer<Sample, EdgeRead::kEndsOnly>{reader, first});
                   }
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

}  // namespace

void generate(const Run& run, const VolumeView& volume, const Output& out) {
  visitSampleType(volume.type,
                  [&](auto sample) { generateFrom<decltype(sample)>(run, volume, out); });
}

}  // namespace metamarch::gpu
