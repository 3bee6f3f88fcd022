#include "metamarch/gradient.hpp"

#include "base/mapped_file.hpp"
#include "base/matrix.hpp"
#include "core/gradient.hpp"
#include "plan/gpu.hpp"
#include "plan/placement.hpp"
#include "plan/validate.hpp"
#include "plan/volume_view.hpp"

namespace metamarch {

void addGradient(const Volume& volume, const MeshOptions& options, std::span<const GridEdge> edges,
                 std::span<const Vec3f> position_gradients, const SampleGradients& sums,
                 CUstream_st* stream) {
  if (options.labels || options.smooth != 0 || options.method == Method::kDual) {
    throw Error(Error::Kind::kInvalidInput,
                "only marching cubes at a level, with no smoothing, has gradients");
  }
  if (edges.size() != position_gradients.size()) {
    throw Error(Error::Kind::kInvalidInput, "each vertex needs both its edge and its gradient");
  }
  const auto meshed_part = [&](const Volume& whole) {
    validate(whole);
    return options.bounds ? cropToBox(whole, *options.bounds) : whole;
  };
  const Volume samples = meshed_part(volume);
  const Volume out = meshed_part({.data = sums.data,
                                  .dims = volume.dims,
                                  .transform = volume.transform,
                                  .strides = sums.strides});
  const Grid grid{samples.dims, samples.transform};
  validate(grid);
  if (edges.empty()) return;

  const Matrix axes = transposed(linearPart(grid.transform));
  const GradientJob job{sourceOf(samples),
                        Lattice::of(toInt3(grid.dims), false),
                        {toFloat(axes[0]), toFloat(axes[1]), toFloat(axes[2])},
                        static_cast<float>(edgeMargin(grid)),
                        edges.size(),
                        edges.data(),
                        position_gradients.data(),
                        static_cast<float*>(const_cast<void*>(out.data)),
                        sourceOf(out).strides};
  if (volume.memory == Memory::kDevice) return gpu::addGradient(job, stream);
  visitSampleType(volume.type, [&]<class Sample>(Sample) {
    for (std::size_t i = 0; i < job.vertices; ++i)
      job.spread<Sample>(i, [](float& total, float term) { total += term; });
  });
  MappedFile::checkHolderOf(volume.data);
}

}  // namespace metamarch
