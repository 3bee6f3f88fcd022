// Particles in device memory: their extent, and their conversion to balls.
#pragma once

#include "core/particles.hpp"
#include "cuda/queue.hpp"

namespace metamarch::gpu {

/// Waits for the stream.
ParticleExtent measureParticles(const ParticleArrays& particles, DeviceBuffer& scratch,
                                const Queue& queue);

void makeBalls(const ParticleSource& particles, Ball* balls, cudaStream_t stream);

}  // namespace metamarch::gpu
