#include "app/viewer/render/interop.hpp"

#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

#include <array>
#include <string>
#include <utility>

#include "base/host_memory.hpp"

namespace metamarch::viewer {
namespace {

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or else the next kernel launch would be blamed for it.
  if (status == cudaErrorMemoryAllocation) {
    throw NoRoom("the GPU has no memory left for the mesh");
  }
  throw InteropError(std::string(call) + ": " + cudaGetErrorString(status));
}

/// For clean-up, where nothing can be done about a failure.
void forgive(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
}

using Stream = std::unique_ptr<CUstream_st, void (*)(cudaStream_t)>;

Stream createStream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return {stream, [](cudaStream_t old) { forgive(cudaStreamDestroy(old)); }};
}

/// The register, map and unmap steps for a GpuMesh's buffers.
class SharedBuffers final : public MeshOutput {
 public:
  SharedBuffers(GpuMesh& target, cudaStream_t stream) : target_(target), stream_(stream) {}
  SharedBuffers(const SharedBuffers&) = delete;
  SharedBuffers& operator=(const SharedBuffers&) = delete;
  ~SharedBuffers() override { unregister(); }

  Memory memory() const override { return Memory::kDevice; }

  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) override {
    if (!target_.fits(vertices, triangles) || target_.vertexCapacity() == 0) {
      unregister();
      target_.resize(vertices, triangles);
    }
    map();
    return {.positions = pointer<Vec3f>(GpuMesh::kPositions),
            .normals = pointer<Vec3f>(GpuMesh::kNormals),
            .colors = colored ? pointer<Color>(GpuMesh::kColors) : nullptr,
            .triangles = pointer<Triangle>(GpuMesh::kTriangles),
            .vertex_capacity = target_.vertexCapacity(),
            .triangle_capacity = target_.triangleCapacity()};
  }

  void map() {
    if (mapped_) return;
    for (int array = 0; array < GpuMesh::kArrayCount; ++array) {
      if (resources_[array] != nullptr) continue;
      cudaGraphicsResource_t resource = nullptr;
      check(cudaGraphicsGLRegisterBuffer(&resource, target_.buffer(array),
                                         cudaGraphicsRegisterFlagsWriteDiscard),
            "cudaGraphicsGLRegisterBuffer");
      resources_[array] = resource;
    }
    check(cudaGraphicsMapResources(GpuMesh::kArrayCount, resources_.data(), stream_),
          "cudaGraphicsMapResources");
    mapped_ = true;
  }

  /// Hands the buffers back to OpenGL.
  cudaError_t unmap() {
    if (!std::exchange(mapped_, false)) return cudaSuccess;
    return cudaGraphicsUnmapResources(GpuMesh::kArrayCount, resources_.data(), stream_);
  }

 private:
  template <typename T>
  T* pointer(GpuMesh::Array array) {
    void* address = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&address, &bytes, resources_[array]),
          "cudaGraphicsResourceGetMappedPointer");
    return static_cast<T*>(address);
  }

  void unregister() {
    forgive(unmap());
    for (cudaGraphicsResource_t& resource : resources_) {
      if (resource != nullptr) forgive(cudaGraphicsUnregisterResource(resource));
      resource = nullptr;
    }
  }

  GpuMesh& target_;
  cudaStream_t stream_;
  std::array<cudaGraphicsResource_t, GpuMesh::kArrayCount> resources_{};
  bool mapped_ = false;
};

}  // namespace

class InteropMesher::State {
 public:
  explicit State(GpuMesh& target) : target_(target), buffers_(target, stream_.get()) {
    buffers_.map();
    check(buffers_.unmap(), "cudaGraphicsUnmapResources");
  }

  void mesh(ResidentSource& source, const MeshJob& job, const Progress& progress) {
    try {
      // Now, and not when the mesher asks: each hand-over between OpenGL and CUDA takes 0.1 ms, and
      // measuring particles before it would add two.
      buffers_.map();
      target_.describe(source.mesh(mesher_, job, buffers_, progress));
    } catch (...) {
      target_.describe({});  // The buffers may hold half a mesh.
      forgive(buffers_.unmap());
      throw;
    }
    check(buffers_.unmap(), "cudaGraphicsUnmapResources");
  }

 private:
  GpuMesh& target_;
  Stream stream_ = createStream();
  SharedBuffers buffers_;
  Mesher mesher_{{.backend = Backend::kCuda, .stream = stream_.get(), .time_stages = true}};
};

InteropMesher::InteropMesher(GpuMesh& target) : state_(std::make_unique<State>(target)) {}

InteropMesher::~InteropMesher() = default;

void InteropMesher::mesh(ResidentSource& source, const MeshJob& job, const Progress& progress) {
  state_->mesh(source, job, progress);
}

}  // namespace metamarch::viewer
