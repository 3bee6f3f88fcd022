// The public Mesher: chooses a back end and hands it planned jobs.
#include "metamarch/mesher.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "base/host_memory.hpp"
#include "cpu/cpu_engine.hpp"
#include "cuda/cuda_engine.hpp"
#include "plan/planner.hpp"

namespace metamarch {
namespace {

/// Sizes a Mesh's arrays exactly.
class MeshArrays final : public MeshOutput {
 public:
  explicit MeshArrays(Mesh& mesh) : mesh_(mesh) {}

  Memory memory() const override { return Memory::kHost; }

  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) override {
    requireHostMemory(growth(mesh_.positions, vertices) + growth(mesh_.normals, vertices) +
                          growth(mesh_.colors, colored ? vertices : 0) +
                          growth(mesh_.triangles, triangles),
                      "the mesh", "try fewer samples");
    return {sized(mesh_.positions, vertices),
            sized(mesh_.normals, vertices),
            sized(mesh_.colors, colored ? vertices : 0),
            sized(mesh_.triangles, triangles),
            vertices,
            triangles};
  }

 private:
  template <class Item>
  static std::size_t growth(const std::vector<Item>& items, std::size_t count) {
    return sizeof(Item) * (count - std::min(count, items.capacity()));
  }

  template <class Item>
  static Item* sized(std::vector<Item>& items, std::size_t count) {
    if (count > items.capacity()) {
      // An animation grows a little at a time. The old contents are not worth copying.
      const std::size_t room = items.capacity() == 0 ? count : count + count / 8;
      items = std::vector<Item>();
      items.reserve(room);
    }
    items.resize(count);
    return items.data();
  }

  Mesh& mesh_;
};

BackendStatus cudaStatus() {
#if METAMARCH_HAS_CUDA
  return gpu::status();
#else
  return {false, "this build has no CUDA support (it needs nvcc 12 or later at build time)"};
#endif
}

}  // namespace

BackendStatus backendStatus(Backend backend) {
  if (backend == Backend::kCpu) return cpu::status();
  BackendStatus status = cudaStatus();
  return status.available || backend == Backend::kCuda ? std::move(status) : cpu::status();
}

struct Mesher::State {
  Backend backend = Backend::kCpu;
  std::unique_ptr<Engine> engine;
  Planner planner;
};

Mesher::Mesher(const MesherOptions& options) : state_(std::make_unique<State>()) {
  if (options.threads < 0) throw Error(Error::Kind::kInvalidInput, "threads must not be negative");
  if (options.backend != Backend::kCpu) {
    const BackendStatus status = cudaStatus();
    if (status.available) {
      state_->backend = Backend::kCuda;
    } else if (options.backend == Backend::kCuda) {
      throw Error(Error::Kind::kDevice, "CUDA is not available: " + status.description);
    }
  }
#if METAMARCH_HAS_CUDA
  if (state_->backend == Backend::kCuda) state_->engine = gpu::makeEngine(options);
#endif
  if (state_->backend == Backend::kCpu) state_->engine = cpu::makeEngine(options);
}

Mesher::Mesher(Mesher&&) noexcept = default;
Mesher& Mesher::operator=(Mesher&&) noexcept = default;
Mesher::~Mesher() = default;

Backend Mesher::backend() const {
  return state_->backend;
}

MeshInfo Mesher::mesh(const Source& source, const MeshOptions& options, MeshOutput& output) {
  try {
    MeshInfo info;
    const Job job = state_->planner.plan(source, options, *state_->engine, info);
    state_->engine->run(job, output, info);
    return info;
  } catch (const std::bad_alloc&) {
    throw Error(Error::Kind::kTooLarge, "out of memory; try fewer samples");
  }
}

MeshInfo Mesher::mesh(const Source& source, const MeshOptions& options, Mesh& mesh) {
  MeshArrays arrays(mesh);
  try {
    const MeshInfo info = this->mesh(source, options, arrays);
    mesh.origin = info.origin;
    return info;
  } catch (...) {
    mesh = {};
    throw;
  }
}

}  // namespace metamarch
