// Where a source's surface is, for aiming the camera and the lights and for laying the ground. The
// mesh on show cannot tell, since it may exist only on the GPU.
#pragma once

#include "metamarch/mesher.hpp"

namespace metamarch::viewer {

/// A box of positive size that holds the surface, near enough, through any motion.
Box subjectOf(const Source& source, const MeshOptions& options);

}  // namespace metamarch::viewer
