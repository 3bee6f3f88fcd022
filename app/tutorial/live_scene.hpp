// The marching-cubes lesson's view of a scene.
#pragma once

#include <vector>

#include "core/job.hpp"
#include "cuda/tutorial/lessons.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::tutorial {

/// A scene at one time, on the lesson's grid, which has no caps. Throws Error if it is invalid.
struct SampledScene {
  SampledScene(Scene source, const MeshOptions& mesh_options, int samples);

  /// The field along the row of samples at y and z.
  std::vector<float> row(int y, int z) const;

  /// The app's own inside test.
  bool isInside(float value) const;

  Scene scene;
  MeshOptions options;
  Grid grid;
  Lattice lattice;
  Level level;
};

/// Runs the lesson's short pipeline on the scene, and then the app's real one beside it.
void marchScene(Lab& lab, const EntryPoints& code, const SampledScene& sampled, int threads);

}  // namespace metamarch::tutorial
