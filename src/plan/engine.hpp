// What a back end implements, and the checks that all of them share.
#pragma once

#include <cstdint>

#include "core/job.hpp"

namespace metamarch {

class Engine {
 public:
  virtual ~Engine() = default;

  /// The particles in this back end's memory. A copy lasts until the next call.
  virtual ParticleArrays adopt(const Particles& particles, CUstream_st* stream) = 0;

  /// The extent of particles that adopt returned.
  virtual ParticleExtent measure(const ParticleArrays& particles, CUstream_st* stream) = 0;

  /// Writes the mesh, and fills in the counts, the stage times and the working memory. Nothing is
  /// still running when it returns or throws.
  virtual void run(const Job& job, CUstream_st* stream, const Progress& progress,
                   MeshOutput& output, MeshInfo& info) = 0;
};

/// Asks `output` for room, and leaves out the channels that are not wanted. Throws Error if 32 bits
/// cannot index the vertices or it gives too little.
MeshBuffers reserveOutput(MeshOutput& output, std::uint64_t vertices, std::uint64_t triangles,
                          const Channels& channels);

/// Throws Error if 32 bits cannot index this many vertices.
void checkVertexCount(std::uint64_t vertices);

/// Throws Error if the lists of a scene's solids have more than kMaxListed items.
void checkListed(std::uint64_t items);

/// Throws Error if there are more than kMaxBinEntries.
void checkBinEntries(std::uint64_t entries);

}  // namespace metamarch
