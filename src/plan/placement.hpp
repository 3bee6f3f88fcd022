// Works out where a grid's vertices and normals go in the output.
#pragma once

#include "core/job.hpp"

namespace metamarch {

/// Mesh::origin for a grid: zero, or its middle if float32 would lose detail.
Vec3 outputOrigin(const Grid& grid);

/// How close to a sample a vertex may come, in cells, for float32 to keep vertices apart. It is
/// kEdgeMargin unless cells are far longer than they are wide, and askew to the world's axes.
double edgeMargin(const Grid& grid);

/// `inside` is the side of the level that is inside, in stored samples.
Placement placementOf(const Grid& grid, Inside inside);

/// For a field whose coordinates are fixed in the world, and start at the mesh's origin. Nothing in
/// it depends on the grid's extent, unless that reaches 16,384 cells from there.
Placement anchoredPlacement(const Grid& grid, Int3 shift, Inside inside);

}  // namespace metamarch
