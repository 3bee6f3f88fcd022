// Checks on a finished mesh. They share no code with the library, and use other methods than it
// does.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#include "metamarch/mesh.hpp"

namespace metamarch::test {

/// The pairs of triangles that meet anywhere but in a corner or a side that they share by index.
/// Touching counts, and the arithmetic is exact.
std::size_t countCrossings(const Mesh& mesh);

/// A connected part of a closed mesh.
struct Shell {
  double volume = 0;  ///< Negative if it faces inward.
  double area = 0;
  bool in_solid = false;  ///< It lies inside an odd number of others, so it should be a cavity.
};

/// In the order of their lowest vertices.
std::vector<Shell> shellsOf(const Mesh& mesh);

/// Finite and distinct vertices, no triangle without area, no directed edge twice, and no crossing.
testing::AssertionResult isSoundSheet(const Mesh& mesh);

/// That, with one complete ring round every vertex, and every shell facing the right way and not
/// flat.
testing::AssertionResult isSound(const Mesh& mesh);

/// Whether a closed mesh winds once round a point.
bool encloses(const Mesh& mesh, const Vec3& point);

/// From each point to the nearest of the mesh.
std::vector<double> distancesTo(const Mesh& mesh, const std::vector<Vec3>& points);

/// The largest distance either way between two meshes, over a lattice that cuts each side of each
/// triangle into steps no longer than `step`. It is never above the truth.
double sampledDeviation(const Mesh& a, const Mesh& b, double step);

}  // namespace metamarch::test
