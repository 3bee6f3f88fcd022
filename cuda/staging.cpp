#include "cuda/staging.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

#include "base/parallel.hpp"

namespace metamarch::gpu {
namespace {

constexpr std::size_t kShareBytes = std::size_t{256} << 10;
constexpr const char* kUpload = "copy the source to the GPU";
constexpr const char* kDownload = "copy the mesh from the GPU";

bool isWorthStaging(const void* host, std::size_t size) {
  if (size < 4 * kShareBytes) return false;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, host), "inspect a pointer");
  return attributes.type == cudaMemoryTypeUnregistered;
}

}  // namespace

/// An arena of their own keeps the copies whole when the caller's own tasks are cancelled.
struct Staging::Workers {
  tbb::task_arena arena;
};

Staging::Staging(cudaStream_t stream, int threads)
    : stream_(stream), workers_(new Workers{tbb::task_arena(threadCount(threads))}) {}

Staging::~Staging() = default;

void Staging::copyInParallel(const char* from, char* to, std::size_t size) {
  workers_->arena.execute([&] {
    tbb::parallel_for(std::size_t{0}, size, kShareBytes, [&](std::size_t offset) {
      std::memcpy(to + offset, from + offset, std::min(kShareBytes, size - offset));
    });
  });
}

Staging::Parcel& Staging::parcelFor(std::size_t offset) {
  std::optional<Parcel>& parcel = parcels_[offset / kParcelBytes % 2];
  return parcel ? *parcel : parcel.emplace(Parcel{});
}

void Staging::uploadBytes(const char* host, char* device, std::size_t size) {
  if (!isWorthStaging(host, size)) {
    check(cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice, stream_), kUpload);
    return;
  }
  for (std::size_t offset = 0; offset < size; offset += kParcelBytes) {
    const std::size_t length = std::min(kParcelBytes, size - offset);
    Parcel& parcel = parcelFor(offset);
    parcel.arrived.wait();
    copyInParallel(host + offset, parcel.bytes.get(), length);
    check(cudaMemcpyAsync(device + offset, parcel.bytes.get(), length, cudaMemcpyHostToDevice,
                          stream_),
          kUpload);
    parcel.arrived.record(stream_);
  }
}

void Staging::downloadBytes(const char* device, char* host, std::size_t size) {
  if (!isWorthStaging(host, size)) {
    check(cudaMemcpyAsync(host, device, size, cudaMemcpyDeviceToHost, stream_), kDownload);
    check(cudaStreamSynchronize(stream_), kDownload);
    return;
  }
  const auto length = [size](std::size_t offset) { return std::min(kParcelBytes, size - offset); };
  const auto request = [&](std::size_t offset) {
    Parcel& parcel = parcelFor(offset);
    check(cudaMemcpyAsync(parcel.bytes.get(), device + offset, length(offset),
                          cudaMemcpyDeviceToHost, stream_),
          kDownload);
    parcel.arrived.record(stream_);
  };
  request(0);
  for (std::size_t offset = 0; offset < size; offset += kParcelBytes) {
    if (offset + kParcelBytes < size) request(offset + kParcelBytes);
    Parcel& parcel = parcelFor(offset);
    parcel.arrived.wait();
    copyInParallel(parcel.bytes.get(), host + offset, length(offset));
  }
}

}  // namespace metamarch::gpu
