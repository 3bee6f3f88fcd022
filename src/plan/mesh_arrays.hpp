// A Mesh as the output of a back end.
#pragma once

#include <vector>

#include "core/job.hpp"

namespace metamarch {

/// Sizes a Mesh's arrays exactly, and empties those of the channels that are not wanted.
class MeshArrays final : public MeshOutput {
 public:
  MeshArrays(Mesh& mesh, const Channels& channels) : mesh_(mesh), channels_(channels) {}

  Memory memory() const override { return Memory::kHost; }
  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) override;

 private:
  Mesh& mesh_;
  Channels channels_;
  std::vector<float*> attributes_;
};

}  // namespace metamarch
