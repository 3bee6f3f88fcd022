#include "cuda/staging.hpp"

#include <algorithm>
#include <cstring>

#include "core/layout.hpp"
#include "core/sample_type.hpp"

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

auto copyFrom(const void* bytes) {
  return [bytes](std::size_t offset, std::size_t size, char* to) {
    std::memcpy(to, static_cast<const char*>(bytes) + offset, size);
  };
}

/// Copies `count` samples from number `first`, counting with x fastest.
template <class Sample>
void gatherSamples(const Sample* data, Int3 dims, Int3 strides, std::size_t first,
                   std::size_t count, Sample* to) {
  while (count > 0) {
    const std::size_t row = first / dims.x;
    const Int3 at{static_cast<int>(first % dims.x), static_cast<int>(row % dims.y),
                  static_cast<int>(row / dims.y)};
    const Sample* from = data + sampleOffset(strides, at);
    const auto run = static_cast<std::ptrdiff_t>(std::min<std::size_t>(count, dims.x - at.x));
    if (strides.x == 1) {
      std::copy_n(from, run, to);
    } else {
      for (std::ptrdiff_t i = 0; i < run; ++i) to[i] = from[i * strides.x];
    }
    first += run;
    count -= run;
    to += run;
  }
}

}  // namespace

void Staging::fillInParallel(const Fill& fill, std::size_t offset, std::size_t size, char* to) {
  pool_.run([&] {
    parallelFor((size + kShareBytes - 1) / kShareBytes, [&](std::size_t share) {
      const std::size_t start = share * kShareBytes;
      fill(offset + start, std::min(kShareBytes, size - start), to + start);
    });
  });
}

Staging::Buffer& Staging::bufferFor(std::size_t offset) {
  std::optional<Buffer>& buffer = buffers_[offset / kPieceBytes % 2];
  return buffer ? *buffer : buffer.emplace(Buffer{});
}

void Staging::uploadPieces(const Fill& fill, char* device, std::size_t size, cudaStream_t stream,
                           const Progress& progress) {
  Meter meter(progress, size);
  for (std::size_t offset = 0; offset < size; offset += kPieceBytes) {
    const std::size_t length = std::min(kPieceBytes, size - offset);
    Buffer& buffer = bufferFor(offset);
    buffer.arrived.wait();
    fillInParallel(fill, offset, length, buffer.bytes.get());
    check(cudaMemcpyAsync(device + offset, buffer.bytes.get(), length, cudaMemcpyHostToDevice,
                          stream),
          kUpload);
    buffer.arrived.record(stream);
    meter.add(length);
  }
}

void Staging::uploadBytes(const void* host, char* device, std::size_t size, cudaStream_t stream,
                          const Progress& progress) {
  if (isWorthStaging(host, size))
    return uploadPieces(copyFrom(host), device, size, stream, progress);
  check(cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice, stream), kUpload);
}

VolumeSource Staging::upload(const VolumeSource& volume, Int3 dims, DeviceBuffer& buffer,
                             cudaStream_t stream, const Progress& progress) {
  const AxisOrder order = AxisOrder::of(volume.strides);
  const Int3 dense = order.denseStrides(dims);
  const std::size_t size = sizeOf(volume.type) * dims.x * dims.y * dims.z;
  char* device = buffer.reserve<char>(size);
  if (dense == volume.strides) {
    uploadBytes(volume.data, device, size, stream, progress);
  } else {
    const auto gather = [&](std::size_t offset, std::size_t length, char* to) {
      visitSampleType(volume.type, [&]<class Sample>(Sample) {
        gatherSamples(static_cast<const Sample*>(volume.data), order.toMemory(dims),
                      order.toMemory(volume.strides), offset / sizeof(Sample),
                      length / sizeof(Sample), reinterpret_cast<Sample*>(to));
      });
    };
    uploadPieces(gather, device, size, stream, progress);
  }
  return {device, volume.type, Memory::kDevice, dense};
}

void Staging::downloadBytes(const char* device, char* host, std::size_t size, cudaStream_t stream) {
  if (!isWorthStaging(host, size)) {
    check(cudaMemcpyAsync(host, device, size, cudaMemcpyDeviceToHost, stream), kDownload);
    return wait(stream, kDownload);
  }
  const auto length = [size](std::size_t offset) { return std::min(kPieceBytes, size - offset); };
  const auto request = [&](std::size_t offset) {
    Buffer& buffer = bufferFor(offset);
    check(cudaMemcpyAsync(buffer.bytes.get(), device + offset, length(offset),
                          cudaMemcpyDeviceToHost, stream),
          kDownload);
    buffer.arrived.record(stream);
  };
  request(0);
  for (std::size_t offset = 0; offset < size; offset += kPieceBytes) {
    if (offset + kPieceBytes < size) request(offset + kPieceBytes);
    Buffer& buffer = bufferFor(offset);
    buffer.arrived.wait();
    fillInParallel(copyFrom(buffer.bytes.get()), 0, length(offset), host + offset);
  }
}

}  // namespace metamarch::gpu
