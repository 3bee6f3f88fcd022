#include <cstring>
#include <vector>

#include "app/bench/rig.hpp"
#include "app/bench/timing.hpp"
#include "base/parallel.hpp"

namespace metamarch::bench {
namespace {

class CpuRig final : public Rig {
 public:
  explicit CpuRig(int threads) : threads_(threads) {}

  void place(Source&) override {}

  MeshInfo mesh(Mesher& mesher, const Source& source, const MeshOptions& options) override {
    return mesher.mesh(source, options, mesh_);
  }

  double copyBandwidth() override {
    const std::vector<char> from(kCopyBytes, 1);
    std::vector<char> to(kCopyBytes);
    const std::size_t share = kCopyBytes / threads_;
    const auto copy = [&](std::size_t i) { std::memcpy(&to[i * share], &from[i * share], share); };
    ThreadPool pool(threads_);
    return 2.0 * kCopyBytes /
           medianMilliseconds([&] { pool.run([&] { parallelFor(threads_, copy); }); });
  }

  std::size_t gpuBytesInUse() override { return 0; }

 private:
  int threads_;
  Mesh mesh_;
};

}  // namespace

std::unique_ptr<Rig> makeCpuRig(int threads) {
  return std::make_unique<CpuRig>(threads);
}

}  // namespace metamarch::bench
