#include "plan/placement.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/matrix.hpp"

namespace metamarch {
namespace {

/// The origin stays at zero if float32 resolves this much of a cell there.
constexpr double kFineResolution = 1.0 / 2048;

Vec3 pivotOf(const Grid& grid) {
  return {std::floor(0.5 * grid.dims[0]), std::floor(0.5 * grid.dims[1]),
          std::floor(0.5 * grid.dims[2])};
}

/// How far, in cells along any axis, one float32 step in each coordinate can move a point.
double resolutionOf(const Grid& grid, const Vec3& origin) {
  const Matrix rows = linearPart(grid.transform);
  const Vec3 pivot = pivotOf(grid);
  const Vec3 middle = absolute(difference(mapPoint(grid.transform, pivot), origin));
  Vec3 steps{};
  for (int i = 0; i < 3; ++i) steps[i] = FLT_EPSILON * (middle[i] + dot(absolute(rows[i]), pivot));
  double worst = 0;
  for (const Vec3& row : cofactors(transposed(rows))) {
    worst = std::max(worst, dot(absolute(row), steps));
  }
  return worst / std::abs(determinant(rows));
}

}  // namespace

Vec3 outputOrigin(const Grid& grid) {
  return resolutionOf(grid, {}) <= kFineResolution ? Vec3{}
                                                   : mapPoint(grid.transform, pivotOf(grid));
}

double edgeMargin(const Grid& grid) {
  return std::max<double>(kEdgeMargin, 2 * resolutionOf(grid, outputOrigin(grid)));
}

Placement placementOf(const Grid& grid, Inside inside) {
  const Matrix rows = linearPart(grid.transform);
  const Vec3 pivot = pivotOf(grid);
  const Vec3 middle = mapPoint(grid.transform, pivot);
  const Vec3 origin = outputOrigin(grid);

  Placement placement{};
  placement.pivot = toFloat(pivot);
  placement.offset = toFloat(difference(middle, origin));
  placement.margin = static_cast<float>(edgeMargin(grid));
  placement.mirrored = determinant(rows) < 0;
  placement.outward = inside == Inside::kBelow ? 1 : -1;

  const Matrix normals = cofactors(rows);
  const double outward = (inside == Inside::kBelow) != placement.mirrored ? 1 : -1;
  const double size = std::max({length(normals[0]), length(normals[1]), length(normals[2])});
  Matrix unit_axes = transposed(rows);
  for (Vec3& axis : unit_axes) axis = scaled(axis, 1 / length(axis));
  for (int i = 0; i < 3; ++i) {
    placement.rows[i] = toFloat(rows[i]);
    placement.normal_rows[i] = toFloat(scaled(normals[i], outward / size));
    placement.edge_rows[i] = toFloat(transposed(unit_axes)[i]);
  }
  return placement;
}

Placement anchoredPlacement(const Grid& grid, Int3 shift, Inside inside) {
  const int farthest = std::max({-shift.x, -shift.y, -shift.z, shift.x + grid.dims[0],
                                 shift.y + grid.dims[1], shift.z + grid.dims[2]});
  Placement placement = placementOf(grid, inside);
  placement.pivot = placement.offset = {};
  placement.margin = std::max(kEdgeMargin, 2 * FLT_EPSILON * static_cast<float>(farthest));
  return placement;
}

}  // namespace metamarch
