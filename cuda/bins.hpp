// For each block, the elements with a cubic falloff that may reach it, in element order.
#pragma once

#include "cuda/queue.hpp"
#include "cuda/surface.hpp"

namespace metamarch::gpu {

class Bins {
 public:
  /// Lists each element's blocks and sorts the list by block, stably, so that every run adds the
  /// same terms in the same order. Waits for the stream once, to learn the length of the list.
  template <class Element>
  BinLists fill(const Lattice& lattice, const Element* elements, std::uint32_t count,
                const Queue& queue);

  /// The length of the last list.
  std::uint32_t entryCount() const { return entry_count_; }

  std::size_t bytes() const;

 private:
  std::uint32_t entry_count_ = 0;
  DeviceBuffer ends_;
  DeviceBuffer keys_[2];
  DeviceBuffer entries_[2];
  DeviceBuffer starts_;
  DeviceBuffer misses_;
  DeviceBuffer scratch_;
};

}  // namespace metamarch::gpu
