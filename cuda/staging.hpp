// Large copies between the caller's pageable memory and the GPU.
//
// The bus can only reach page-locked memory, so such a copy is staged: it passes through a
// page-locked buffer, a piece at a time. The runtime does that on one thread, which is several
// times slower than the bus. This fills one buffer on several threads while the other is in flight.
#pragma once

#include <functional>
#include <optional>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "core/job.hpp"
#include "cuda/runtime.hpp"

namespace metamarch::gpu {

/// An upload is ordered on the stream. Its source has been read when the call returns, unless that
/// is page-locked itself.
class Staging {
 public:
  /// `threads` is as in MesherOptions.
  explicit Staging(int threads = 0) : pool_(threadCount(threads)) {}

  /// A copy of `count` items in `buffer`, or null if there are none.
  template <class Item>
  const Item* upload(const Item* items, std::size_t count, DeviceBuffer& buffer,
                     cudaStream_t stream) {
    if (items == nullptr || count == 0) return nullptr;
    uploadBytes(items, buffer.reserve<char>(count * sizeof(Item)), count * sizeof(Item), stream,
                {});
    return buffer.data<Item>();
  }

  /// A dense copy of a volume in `buffer`, with its axes in the same order.
  VolumeSource upload(const VolumeSource& volume, Int3 dims, DeviceBuffer& buffer,
                      cudaStream_t stream, const Progress& progress = {});

  /// Waits for the copy. It does nothing if `items` is null.
  template <class Item>
  void download(const DeviceBuffer& buffer, std::size_t count, Item* items, cudaStream_t stream) {
    if (items == nullptr || count == 0) return;
    downloadBytes(buffer.data<char>(), reinterpret_cast<char*>(items), count * sizeof(Item),
                  stream);
  }

 private:
  static constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

  struct Buffer {
    Pinned<char> bytes{static_cast<char*>(allocatePinned(kPieceBytes))};
    Event arrived;
  };

  /// Writes `size` bytes of what is being copied, from `offset` on.
  using Fill = std::function<void(std::size_t offset, std::size_t size, char* to)>;

  Buffer& bufferFor(std::size_t offset);
  void fillInParallel(const Fill& fill, std::size_t offset, std::size_t size, char* to);
  void uploadPieces(const Fill& fill, char* device, std::size_t size, cudaStream_t stream,
                    const Progress& progress);
  void uploadBytes(const void* host, char* device, std::size_t size, cudaStream_t stream,
                   const Progress& progress);
  void downloadBytes(const char* device, char* host, std::size_t size, cudaStream_t stream);

  ThreadPool pool_;
  std::optional<Buffer> buffers_[2];
};

}  // namespace metamarch::gpu
