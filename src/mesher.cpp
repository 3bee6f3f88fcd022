// The public Mesher, which hands planned jobs to a back end, and the handles for device memory.
#include "metamarch/mesher.hpp"

#include <new>
#include <utility>

#include "base/host_memory.hpp"
#include "base/mapped_file.hpp"
#include "cpu/cpu_engine.hpp"
#include "plan/gpu.hpp"
#include "plan/mesh_arrays.hpp"
#include "plan/planner.hpp"
#include "plan/validate.hpp"

namespace metamarch {
namespace {

void requireCuda() {
  const BackendStatus status = gpu::status();
  if (status.available) return;
  throw Error(Error::Kind::kDevice, "CUDA is not available: " + status.description);
}

/// Fills in what a mesh has beside its arrays.
void describe(Mesh& mesh, const MeshInfo& info) {
  mesh.origin = info.origin;
  mesh.parts = info.parts;
  mesh.quads = info.method == Method::kDual;
}

Error withAdvice(const std::string& cause, const Source& source) {
  if (!std::holds_alternative<Volume>(source))
    return {Error::Kind::kTooLarge, cause + "; try fewer samples", {{Parameter::kSamples}}};
  return {Error::Kind::kTooLarge,
          cause + "; mesh a part of the volume, or at a level with less surface",
          {{Parameter::kBounds}, {Parameter::kLevel}}};
}

}  // namespace

BackendStatus backendStatus(Backend backend) {
  if (backend == Backend::kCpu) return cpu::status();
  BackendStatus status = gpu::status();
  return status.available || backend == Backend::kCuda ? std::move(status) : cpu::status();
}

Source toDevice(const Source& source, CUstream_st* stream) {
  requireCuda();
  const auto copy = [&](const auto& data) -> Source {
    validate(data);
    return data.memory == Memory::kHost ? gpu::copyToDevice(data, stream) : data;
  };
  if (const auto* particles = std::get_if<Particles>(&source)) return copy(*particles);
  const auto* volume = std::get_if<Volume>(&source);
  if (volume == nullptr) return source;
  validate(Grid{volume->dims, volume->transform});
  Source result = copy(*volume);
  MappedFile::checkHolderOf(volume->data);
  return result;
}

struct DeviceMesh::State {
  std::unique_ptr<gpu::MeshStore> store;
  std::vector<ParticleAttribute> attributes;  ///< Only their names and sizes are still good.
  MeshInfo info;
  MeshBuffers arrays;
};

DeviceMesh::DeviceMesh() : state_(std::make_unique<State>()) {}
DeviceMesh::DeviceMesh(DeviceMesh&&) noexcept = default;
DeviceMesh& DeviceMesh::operator=(DeviceMesh&&) noexcept = default;
DeviceMesh::~DeviceMesh() = default;

const MeshInfo& DeviceMesh::info() const {
  return state_->info;
}

const MeshBuffers& DeviceMesh::arrays() const {
  return state_->arrays;
}

Mesh DeviceMesh::toHost(CUstream_st* stream) const {
  Mesh mesh;
  if (!state_->store) return mesh;
  const MeshInfo& info = state_->info;
  const Channels& channels = state_->store->channels;
  MeshArrays host(mesh, channels);
  state_->store->download(info, reserveOutput(host, info.vertices, info.triangles, channels),
                          stream);
  describe(mesh, info);
  return mesh;
}

struct Mesher::State {
  MesherOptions options;
  std::unique_ptr<Engine> engine;
  Planner planner;
};

Mesher::Mesher(const MesherOptions& options) : state_(std::make_unique<State>()) {
  if (options.threads < 0) throw Error(Error::Kind::kInvalidInput, "threads must not be negative");
  if (options.backend == Backend::kCuda) requireCuda();
  const bool on_gpu = options.backend == Backend::kCuda ||
                      (options.backend == Backend::kAuto && gpu::status().available);
  state_->options = options;
  state_->options.backend = on_gpu ? Backend::kCuda : Backend::kCpu;
  state_->engine = on_gpu ? gpu::makeEngine(options) : cpu::makeEngine(options);
}

Mesher::Mesher(Mesher&&) noexcept = default;
Mesher& Mesher::operator=(Mesher&&) noexcept = default;
Mesher::~Mesher() = default;

Backend Mesher::backend() const {
  return state_->options.backend;
}

MeshInfo Mesher::mesh(const Source& source, const MeshOptions& options, MeshOutput& output,
                      const CallOptions& call) {
  CUstream_st* stream = call.stream.value_or(state_->options.stream);
  MeshInfo info;
  if (call.progress) call.progress(0);
  try {
    const Job job = state_->planner.plan(source, options, *state_->engine, stream, info);
    state_->engine->run(job, stream, call.progress, output, info);
  } catch (const std::bad_alloc&) {
    throw withAdvice("out of memory", source);
  } catch (const NoRoom& error) {
    throw withAdvice(error.what(), source);
  }
  if (const auto* volume = std::get_if<Volume>(&source)) MappedFile::checkHolderOf(volume->data);
  if (call.progress) call.progress(1);
  return info;
}

MeshInfo Mesher::mesh(const Source& source, const MeshOptions& options, Mesh& mesh,
                      const CallOptions& call) {
  MeshArrays arrays(mesh, channelsOf(source, options));
  try {
    MeshInfo info = this->mesh(source, options, arrays, call);
    describe(mesh, info);
    return info;
  } catch (...) {
    mesh = {};
    throw;
  }
}

MeshInfo Mesher::mesh(const Source& source, const MeshOptions& options, DeviceMesh& mesh,
                      const CallOptions& call) {
  if (backend() != Backend::kCuda) {
    throw Error(Error::Kind::kInvalidInput, "the CPU back end cannot use device memory");
  }
  DeviceMesh::State& held = *mesh.state_;
  if (!held.store) held.store = gpu::makeMeshStore();
  Channels& channels = held.store->channels = channelsOf(source, options);
  held.attributes.assign(channels.attributes.begin(), channels.attributes.end());
  channels.attributes = held.attributes;
  try {
    held.info = this->mesh(source, options, *held.store, call);
    held.arrays = reserveOutput(*held.store, held.info.vertices, held.info.triangles, channels);
    return held.info;
  } catch (...) {
    held = {};
    throw;
  }
}

}  // namespace metamarch
