// From a job's particles to the field of its surface. Each reports its progress from 0 to 1.
#pragma once

#include "cloud/workspace.hpp"

namespace metamarch::cloud {

FluidField makeFluid(const Job& job, Workspace& work);

/// It still lacks the lists of each brick.
MoleculeField makeMolecule(const Job& job, Workspace& work);

/// The bins within `margin` bins of a grid, where a sample s of its field is at s * scale + offset
/// among them.
KeyBox binsRound(const Lattice& lattice, double scale, const Vec3& offset, int margin);

}  // namespace metamarch::cloud
