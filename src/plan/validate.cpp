#include "plan/validate.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "base/matrix.hpp"
#include "plan/placement.hpp"
#include "plan/validate_scene.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kMaxElements = std::size_t{1} << 28;
constexpr double kMaxGridSamples = 0x1p38;  // About 6,500 a side.
constexpr double kLargestMargin = 1.0 / 64;
constexpr double kLeastCell = 1e-30;
constexpr double kLargestCell = 1e30;

void require(bool condition, const char* message) {
  if (!condition) throw Error(Error::Kind::kInvalidInput, message);
}

template <class Range>
bool allFinite(const Range& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void validateBounds(const std::optional<Box>& bounds) {
  if (!bounds) return;
  for (int axis = 0; axis < 3; ++axis) {
    const double side = bounds->max[axis] - bounds->min[axis];
    require(std::isfinite(side) && side > 0, "bounds: max must exceed min on every axis");
  }
}

void validateCount(std::size_t count) {
  if (count <= kMaxElements) return;
  throw Error(Error::Kind::kTooLarge, std::to_string(count) + " elements exceed the limit of " +
                                          std::to_string(kMaxElements));
}

std::string describe(const std::array<int, 3>& dims) {
  return std::to_string(dims[0]) + " x " + std::to_string(dims[1]) + " x " +
         std::to_string(dims[2]);
}

void checkSamples(const std::array<int, 3>& dims, double in_use) {
  if (in_use <= kMaxGridSamples) return;
  throw Error(Error::Kind::kTooLarge,
              "a grid of " + describe(dims) + " is past the limit of 2^38 samples; use fewer",
              {{Parameter::kSamples}, {Parameter::kCell}, {Parameter::kBounds}});
}

}  // namespace

void validate(const Scene& scene) {
  validateCount(scene.elements.size());
  if (const std::optional<SceneFault> fault = faultOf(scene)) {
    throw Error(fault->kind, fault->message());
  }
}

void validate(const Particles& particles) {
  const std::size_t count = particles.positions.size();
  validateCount(count);
  validateBounds(particles.bounds);
  require(particles.radii.empty() || particles.radii.size() == count,
          "particles need one radius each, or none");
  require(particles.colors.empty() || particles.colors.size() == count,
          "particles need one colour each, or none");
  require(!particles.radii.empty() || (particles.radius > 0 && std::isfinite(particles.radius)),
          "the particles' radius must be positive");
  require(allFinite(particles.origin), "the particles' origin must be finite");
  require(particles.radius_scale > 0 && std::isfinite(particles.radius_scale),
          "the scale of the particles' radii must be positive");
  for (const auto& [name, components, values] : particles.attributes) {
    if ((components == 1 || components == 3) && values.size() == count * components) continue;
    throw Error(Error::Kind::kInvalidInput,
                "the attribute '" + name + "' needs 1 or 3 values for every particle");
  }
}

void validate(const Volume& volume) {
  const auto validate_data = [&](const void* data) {
    require(data != nullptr, "the volume has no data");
    require(reinterpret_cast<std::uintptr_t>(data) % sizeOf(volume.type) == 0,
            "the volume's data is not aligned for its sample type");
  };
  validate_data(volume.data);
  std::ranges::for_each(volume.layers, validate_data);
  require(std::isnormal(volume.value_scale) && std::isfinite(volume.value_offset),
          "the volume's value scale must be finite and not zero, and its offset finite");
  for (const std::ptrdiff_t stride : volume.strides.value_or(Strides{})) {
    if (stride >= -kMaxStride && stride <= kMaxStride) continue;
    throw Error(Error::Kind::kTooLarge, "a volume's strides must be less than 2^31 samples");
  }
}

void validate(const MeshOptions& options) {
  if (options.samples < 2 || options.samples > kMaxAxisSamples) {
    throw Error(Error::Kind::kInvalidInput, "samples must be from 2 to " +
                                                std::to_string(kMaxAxisSamples) + ", not " +
                                                std::to_string(options.samples));
  }
  require(std::isfinite(options.level.value_or(0)), "the level must be finite");
  require(std::isfinite(options.time), "the time must be finite");
  const double cell = options.cell.value_or(1);
  require(cell >= kLeastCell && cell <= kLargestCell, "the cell must be between 1e-30 and 1e30");
  validateBounds(options.bounds);
  if (options.smooth < 0 || options.smooth > kMaxSmoothing) {
    throw Error(Error::Kind::kInvalidInput,
                "smoothing takes from 0 to " + std::to_string(kMaxSmoothing) + " passes, not " +
                    std::to_string(options.smooth),
                {{Parameter::kSmooth}});
  }
  if (!(options.probe >= 0 && options.probe <= kLargestCell)) {
    throw Error(Error::Kind::kInvalidInput, "the probe's radius must be from 0 to 1e30",
                {{Parameter::kProbe}});
  }
  if (options.edges && options.method == Method::kDual) {
    throw Error(Error::Kind::kInvalidInput,
                "the dual method's vertices are not on the grid's edges", {{Parameter::kMethod}});
  }
}

void checkSamplesInUse(const Lattice& lattice) {
  const std::array dims{lattice.dims.x, lattice.dims.y, lattice.dims.z};
  checkSamples(dims, lattice.isListed() ? std::pow(kBlockCells, 3) * lattice.blockCount()
                                        : 1.0 * dims[0] * dims[1] * dims[2]);
}

void validate(const Grid& grid, bool sparse) {
  const auto [least, most] = std::ranges::minmax(grid.dims);
  if (least < 2 || most > kMaxAxisSamples) {
    throw Error(least < 2 ? Error::Kind::kInvalidInput : Error::Kind::kTooLarge,
                "a grid needs from 2 to " + std::to_string(kMaxAxisSamples) +
                    " samples on each axis, not " + describe(grid.dims));
  }
  if (!sparse) checkSamples(grid.dims, 1.0 * grid.dims[0] * grid.dims[1] * grid.dims[2]);
  require(std::ranges::all_of(grid.transform, [](const auto& row) { return allFinite(row); }),
          "the grid's position and spacing must be finite");
  const Matrix axes = transposed(linearPart(grid.transform));
  double cell_volume = 1;
  for (const Vec3& axis : axes) {
    require(length(axis) >= kLeastCell && length(axis) <= kLargestCell,
            "the grid's spacing must be between 1e-30 and 1e30 on every axis");
    cell_volume *= length(axis);
  }
  require(std::abs(determinant(axes)) > 1e-6 * cell_volume, "the grid's axes lie in one plane");
  require(edgeMargin(grid) < kLargestMargin,
          "the grid's cells are too thin or too skewed for float32 to tell its vertices apart");
}

}  // namespace metamarch
