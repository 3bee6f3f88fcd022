// The rules and limits for sources and options. Each function throws Error, naming the cause.
#pragma once

#include "core/lattice.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

/// Strides have 32 bits in the back ends.
inline constexpr std::ptrdiff_t kMaxStride = 0x7FFFFFFF;

void validate(const Scene& scene);
void validate(const Particles& particles);
void validate(const Volume& volume);
void validate(const MeshOptions& options);

/// A grid must be small enough to index, and its cells must be something float32 can describe.
/// A `sparse` one, which particles may leave mostly empty, has its size checked by what follows.
void validate(const Grid& grid, bool sparse = false);

void checkSamplesInUse(const Lattice& lattice);

}  // namespace metamarch
