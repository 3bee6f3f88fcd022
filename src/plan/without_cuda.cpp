// Stands in for the CUDA back end, in a build without it.
#include "plan/gpu.hpp"

namespace metamarch::gpu {
namespace {

[[noreturn]] void refuse() {
  throw Error(Error::Kind::kDevice, status().description);
}

}  // namespace

BackendStatus status() {
  return {false, "this build has no CUDA support (it needs nvcc 12 or later at build time)"};
}

std::unique_ptr<Engine> makeEngine(const MesherOptions&) {
  refuse();
}

Volume copyToDevice(const Volume&, CUstream_st*) {
  refuse();
}

Particles copyToDevice(const Particles&, CUstream_st*) {
  refuse();
}

std::unique_ptr<MeshStore> makeMeshStore() {
  refuse();
}

}  // namespace metamarch::gpu
