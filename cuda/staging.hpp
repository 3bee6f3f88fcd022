// Large copies between the caller's pageable memory and the GPU.
//
// The runtime stages such a copy through page-locked memory on one thread, which is several times
// slower than the bus. This does the same on several threads, while the last piece is in flight.
#pragma once

#include <memory>
#include <optional>

#include "cuda/runtime.hpp"

namespace metamarch::gpu {

class Staging {
 public:
  /// `threads` is as in MesherOptions.
  explicit Staging(cudaStream_t stream, int threads = 0);
  ~Staging();

  /// A copy of `count` items in `buffer`, or null if there are none. The copy is ordered on the
  /// stream, and the items have been read when this returns, unless they are page-locked.
  template <class Item>
  const Item* upload(const Item* items, std::size_t count, DeviceBuffer& buffer) {
    if (items == nullptr || count == 0) return nullptr;
    uploadBytes(reinterpret_cast<const char*>(items), buffer.reserve<char>(count * sizeof(Item)),
                count * sizeof(Item));
    return buffer.data<Item>();
  }

  /// Waits for the copy.
  template <class Item>
  void download(const DeviceBuffer& buffer, std::size_t count, Item* items) {
    if (items == nullptr || count == 0) return;
    downloadBytes(buffer.data<char>(), reinterpret_cast<char*>(items), count * sizeof(Item));
  }

 private:
  static constexpr std::size_t kParcelBytes = std::size_t{4} << 20;

  struct Parcel {
    Pinned<char> bytes{static_cast<char*>(allocatePinned(kParcelBytes))};
    Event arrived;
  };

  Parcel& parcelFor(std::size_t offset);
  void copyInParallel(const char* from, char* to, std::size_t size);
  void uploadBytes(const char* host, char* device, std::size_t size);
  void downloadBytes(const char* device, char* host, std::size_t size);

  struct Workers;

  cudaStream_t stream_;
  std::unique_ptr<Workers> workers_;
  std::optional<Parcel> parcels_[2];
};

}  // namespace metamarch::gpu
