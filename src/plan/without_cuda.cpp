// Stands in for the CUDA back end, in a build without it.
#include "plan/device.hpp"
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

void addGradient(const GradientJob&, CUstream_st*) {
  refuse();
}

void runOnDevice(int, const std::function<void()>&) {
  refuse();
}

std::shared_ptr<void> allocateBytes(std::size_t) {
  refuse();
}

void copyToHost(const void*, void*, std::size_t, CUstream_st*) {
  refuse();
}

std::unique_ptr<MeshStore> makeMeshStore() {
  refuse();
}

}  // namespace metamarch::gpu
