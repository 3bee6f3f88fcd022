// Turns a source and its options into a job for a back end.
#pragma once

#include <vector>

#include "plan/engine.hpp"

namespace metamarch {

/// The channels that these options ask for, of those that the source can give.
Channels channelsOf(const Source& source, const MeshOptions& options);

/// The one that is asked for, or else the one that suits the source.
Method methodOf(const Source& source, const MeshOptions& options);

class Planner {
 public:
  /// Fills in the grid, the origin and the colour flag of `info`. The job points into the source,
  /// this planner and the engine, and lasts until the next call.
  Job plan(const Source& source, const MeshOptions& options, Engine& engine, CUstream_st* stream,
           MeshInfo& info);

 private:
  Job planScene(const Scene& scene, const MeshOptions& options, MeshInfo& info);

  std::vector<Element> plain_;
  std::vector<Step> steps_;
  std::vector<Ball> balls_;
  std::vector<Shape> shapes_;
};

}  // namespace metamarch
