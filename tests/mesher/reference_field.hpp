// A scene's field in double precision, straight from its definition, and checks against it.
#pragma once

#include <gtest/gtest.h>

#include "metamarch/mesher.hpp"

namespace metamarch::test {

/// Ignores `mirror` and `hidden`.
double referenceTerm(const Element& element, Falloff falloff, const Vec3& point, double time);
double referenceField(const Scene& scene, const Vec3& point, double time = 0);

/// How a mesh differs from the true surface, over vertices that are not on caps.
struct Deviation {
  double mean_cells = 0;
  double max_cells = 0;
  double mean_radians = 0;  ///< Of the normals.
};

Deviation deviationOf(const Mesh& mesh, const Scene& scene, const MeshOptions& options);

/// Evaluates every sample, so it finds any part of the surface that culling wrongly skipped.
testing::AssertionResult hasVertexOnEachCrossedEdge(const Mesh& mesh, const Scene& scene,
                                                    const MeshOptions& options);

/// Seeded elements in [-1, 1]³, a fifth of which carve.
Scene randomScene(unsigned seed, int count, Falloff falloff, bool shaped);

}  // namespace metamarch::test
