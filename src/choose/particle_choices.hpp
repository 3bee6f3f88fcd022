// All that Input chooses for particles, and how it applies that to each frame.
#pragma once

#include "io/particles/wanted_arrays.hpp"
#include "metamarch/input.hpp"

namespace metamarch {

struct ParticleFacts {
  bool atoms = false;     ///< Their radii are those of their elements.
  bool sequence = false;  ///< They are one of several frames.
};

/// Of a file's arrays, those that the options may carry.
io::WantedArrays wantedBy(const InputOptions& options);

/// Whether the options leave anything to choose.
bool leavesChoices(const Particles& particles, const InputOptions& options);

Choices chooseForParticles(Particles particles, const InputOptions& options, ParticleFacts facts);

/// Applies loaded.choices to its particles and options, and warns of what is likely to disappoint.
/// Without a list of attributes, particles `from_file` keep only a fluid's velocity. Throws Error.
void prepareParticles(LoadedFrame& loaded, const InputOptions& options, const std::string& name,
                      bool from_file);

}  // namespace metamarch
