#include <vector>

#include "app/bench/rig.hpp"
#include "app/bench/timing.hpp"
#include "cuda/runtime.hpp"

namespace metamarch::bench {
namespace {

class CudaRig final : public Rig {
 public:
  void place(Source& source) override { source = toDevice(source); }

  MeshInfo mesh(Mesher& mesher, const Source& source, const MeshOptions& options) override {
    return mesher.mesh(source, options, mesh_);
  }

  /// Timed on the device over several copies in a row, so that no launch latency lowers the figure.
  double copyBandwidth() override {
    constexpr int kCopies = 8;
    gpu::DeviceBuffer from;
    gpu::DeviceBuffer to;
    gpu::check(cudaMemset(from.reserve<char>(kCopyBytes), 1, kCopyBytes), "fill a buffer");
    to.reserve<char>(kCopyBytes);
    gpu::Event start;
    gpu::Event end;
    std::vector<double> times(7);
    for (double& time : times) {
      start.record(nullptr);
      for (int i = 0; i < kCopies; ++i) {
        gpu::check(cudaMemcpyAsync(to.data<char>(), from.data<char>(), kCopyBytes,
                                   cudaMemcpyDeviceToDevice, nullptr),
                   "copy a buffer");
      }
      end.record(nullptr);
      gpu::check(cudaStreamSynchronize(nullptr), "copy a buffer");
      time = end.millisecondsSince(start);
    }
    return 2.0 * kCopyBytes * kCopies / median(times);
  }

  std::size_t gpuBytesInUse() override {
    std::size_t free = 0;
    std::size_t total = 0;
    gpu::check(cudaMemGetInfo(&free, &total), "measure memory");
    return total - free;
  }

 private:
  DeviceMesh mesh_;
};

}  // namespace

std::unique_ptr<Rig> makeCudaRig() {
  return std::make_unique<CudaRig>();
}

}  // namespace metamarch::bench
