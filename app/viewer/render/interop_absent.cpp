// Stands in for interop.cpp in a build without CUDA.
#include "app/viewer/render/interop.hpp"

namespace metamarch::viewer {

class InteropMesher::State {};

InteropMesher::InteropMesher(GpuMesh& /*target*/) {
  throw InteropError("this build has no CUDA");
}

InteropMesher::~InteropMesher() = default;

void InteropMesher::mesh(ResidentSource& /*source*/, const MeshJob& /*job*/,
                         const Progress& /*progress*/) {}

}  // namespace metamarch::viewer
