// Chooses the grid for a scene or for particles.
#pragma once

#include "core/particles.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

Grid sceneGrid(const Scene& scene, const MeshOptions& options);

/// `extent` is only used if the particles have no bounds. The grid is relative to their origin.
Grid particleGrid(const Particles& particles, const ParticleExtent& extent,
                  const MeshOptions& options);

}  // namespace metamarch
