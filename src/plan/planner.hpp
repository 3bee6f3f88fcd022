// Turns a source and its options into a job for a back end.
#pragma once

#include <vector>

#include "plan/engine.hpp"

namespace metamarch {

class Planner {
 public:
  /// Fills in the grid, the origin and the colour flag of `info`. The job points into the source,
  /// this planner and the engine, and lasts until the next call.
  Job plan(const Source& source, const MeshOptions& options, Engine& engine, MeshInfo& info);

 private:
  Job plan(const Scene& scene, const MeshOptions& options, Engine& engine, Grid& grid);
  static Job plan(const Particles& particles, const MeshOptions& options, Engine& engine,
                  Grid& grid);
  static Job plan(const Volume& volume, const MeshOptions& options, Engine& engine, Grid& grid);

  std::vector<Ball> balls_;
  std::vector<Shape> shapes_;
};

}  // namespace metamarch
