#include "plan/volume_view.hpp"

#include <algorithm>
#include <cmath>

#include "base/matrix.hpp"
#include "base/text.hpp"
#include "core/sample_type.hpp"
#include "plan/grid_fit.hpp"
#include "plan/validate.hpp"

namespace metamarch {
namespace {

/// The box of the images of a box's corners.
template <class Map>
Box imageOf(const Box& box, const Map& map) {
  Box image{map(box.min), map(box.min)};
  for (int corner = 1; corner < 8; ++corner) {
    Vec3 point{};
    for (int i = 0; i < 3; ++i) point[i] = (corner >> i & 1) != 0 ? box.max[i] : box.min[i];
    point = map(point);
    for (int i = 0; i < 3; ++i) {
      image.min[i] = std::min(image.min[i], point[i]);
      image.max[i] = std::max(image.max[i], point[i]);
    }
  }
  return image;
}

std::string showPoint(const Vec3& p) {
  return '(' + showNumber(p[0]) + ", " + showNumber(p[1]) + ", " + showNumber(p[2]) + ')';
}

}  // namespace

std::size_t sizeOf(SampleType type) {
  return visitSampleType(type, [](auto sample) { return sizeof(sample); });
}

const char* sampleTypeName(SampleType type) {
  constexpr std::array kNames = {"uint8",   "int8",    "uint16",  "int16",  "uint32", "int32",
                                 "float32", "float64", "float16", "uint64", "int64",  "bfloat16"};
  static_assert(kNames.size() == static_cast<std::size_t>(SampleType::kBfloat16) + 1);
  return kNames.at(static_cast<std::size_t>(type));
}

Strides stridesOf(const Volume& volume) {
  const std::ptrdiff_t row = volume.dims[0];
  return volume.strides.value_or(Strides{1, row, row * volume.dims[1]});
}

VolumeSource sourceOf(const Volume& volume) {
  const auto [x, y, z] = stridesOf(volume);
  return {volume.data,
          volume.type,
          volume.memory,
          {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)}};
}

Vec3 spacingOf(const Affine& transform) {
  const Matrix axes = transposed(linearPart(transform));
  return {length(axes[0]), length(axes[1]), length(axes[2])};
}

Box boundsOf(const Grid& grid) {
  const Box samples{{}, {grid.dims[0] - 1.0, grid.dims[1] - 1.0, grid.dims[2] - 1.0}};
  return imageOf(samples, [&](const Vec3& point) { return mapPoint(grid.transform, point); });
}

Volume crop(const Volume& volume, const std::array<int, 3>& first, const std::array<int, 3>& dims) {
  const Strides strides = stridesOf(volume);
  const Vec3 corner = mapPoint(volume.transform, {1.0 * first[0], 1.0 * first[1], 1.0 * first[2]});
  Volume part = volume;
  std::ptrdiff_t offset = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (first[axis] < 0 || dims[axis] < 1 || dims[axis] > volume.dims[axis] - first[axis]) {
      throw Error(Error::Kind::kInvalidInput, "a crop must lie within its volume");
    }
    offset += first[axis] * strides[axis];
    part.transform[axis][3] = corner[axis];
  }
  offset *= static_cast<std::ptrdiff_t>(sizeOf(volume.type));
  part.data = static_cast<const char*>(volume.data) + offset;
  for (const void*& layer : part.layers) layer = static_cast<const char*>(layer) + offset;
  part.dims = dims;
  part.strides = strides;
  return part;
}

IndexRange samplesCovering(const Grid& grid, const Box& box) {
  validate(
      Grid{{2, 2, 2}, grid.transform});  // A part of a grid past the limits may be within them.
  const Box all = boundsOf(grid);
  Box within = box;
  for (int i = 0; i < 3; ++i) {
    within.min[i] = std::max(box.min[i], all.min[i]);
    within.max[i] = std::min(box.max[i], all.max[i]);
  }
  const Matrix rows = linearPart(grid.transform);
  const Matrix inverse = cofactors(transposed(rows));
  const Box covered = imageOf(within, [&](const Vec3& point) {
    const Vec3 offset = difference(point, mapPoint(grid.transform, {}));
    return scaled({dot(inverse[0], offset), dot(inverse[1], offset), dot(inverse[2], offset)},
                  1 / determinant(rows));
  });

  std::array<int, 3> first{};
  std::array<int, 3> dims{};
  for (int i = 0; i < 3; ++i) {
    const double last = grid.dims[i] - 1;
    if (within.min[i] > within.max[i] || covered.max[i] < -kOnSample ||
        covered.min[i] > last + kOnSample) {
      throw Error(Error::Kind::kInvalidInput,
                  "the bounds miss the volume, which lies between " + showPoint(all.min) + " and " +
                      showPoint(all.max),
                  {{Parameter::kBounds}});
    }
    const double low = std::clamp(std::floor(covered.min[i] + kOnSample), 0.0, last - 1);
    const double high = std::clamp(std::ceil(covered.max[i] - kOnSample), low + 1, last);
    first[i] = static_cast<int>(low);
    dims[i] = static_cast<int>(high - low) + 1;
  }
  return {first, dims};
}

Volume cropToBox(const Volume& volume, const Box& box) {
  const Grid grid{volume.dims, volume.transform};
  validate(grid);
  const auto [first, dims] = samplesCovering(grid, box);
  return crop(volume, first, dims);
}

Volume withGeometry(Volume volume, const std::optional<Vec3>& spacing,
                    const std::optional<Vec3>& origin) {
  const Vec3 old_spacing = spacingOf(volume.transform);
  for (int axis = 0; axis < 3; ++axis) {
    if (origin) volume.transform[axis][3] = (*origin)[axis];
    if (!spacing) continue;
    if (!((*spacing)[axis] > 0)) {
      throw Error(Error::Kind::kInvalidInput, "the spacing must be positive",
                  {{Parameter::kSpacing}});
    }
    for (auto& row : volume.transform) row[axis] = row[axis] / old_spacing[axis] * (*spacing)[axis];
  }
  return volume;
}

}  // namespace metamarch
