// The elements that reach a cube of samples, gathered by a warp, in element order.
#pragma once

#include "core/scalar.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {

/// A warp's shared memory for Nearby. If more elements reach the cube, each pass over them gathers
/// them again, a listful at a time.
struct NearbyList {
  static constexpr int kCapacity = 256;
  static constexpr bool kHoldsAll = false;
  std::uint32_t indices[kCapacity];

  template <class Element>
  __device__ __forceinline__ void keep(int place, std::uint32_t index, const Element&) {
    indices[place] = index;
  }

  template <class Element>
  __device__ __forceinline__ Element at(int place, const Element* elements) const {
    return elements[indices[place]];
  }
};

/// For the usual scene, which has no bins and few elements. Kernels that know it are much leaner.
struct ShortList : NearbyList {
  static constexpr bool kHoldsAll = true;

  template <class Field>
  static bool suits(const Lattice& lattice, const FieldView<Field>& field) {
    return !lattice.isListed() && field.bins.starts == nullptr &&
           (!Field::kBounded || field.count <= kCapacity);
  }
};

/// Tells the compiler what a kernel with this kind of list may take for granted.
template <class List, class Field>
__device__ __forceinline__ void assumeSuited(Lattice& lattice, FieldView<Field>& field) {
  if constexpr (List::kHoldsAll) {
    lattice.listed = {};
    field.bins = {};
  }
}

/// The entries of a block's bin, or all the elements if there are no bins.
struct Candidates {
  BinLists bins{};
  std::uint32_t first = 0;
  std::uint32_t end;
  int brick = -1;  ///< If it is one of the block's, entries that miss it are passed over.

  template <class Field>
  __device__ __forceinline__ Candidates(const FieldView<Field>& field, std::uint32_t block)
      : end(field.count) {
    if (!Field::kBounded || field.bins.starts == nullptr) return;
    bins = field.bins;
    first = bins.starts[block];
    end = bins.starts[block + 1];
  }

  __device__ __forceinline__ bool isBinned() const { return bins.starts != nullptr; }

  /// Whether they are too many for one warp to bound over all of a block's bricks.
  __device__ __forceinline__ bool areMany() const { return isBinned() && end - first >= 256; }

  /// Appends binned entries from `cursor` on to a list, and moves the cursor past them. Each lane
  /// takes 32. The list must have room for that many.
  template <int Capacity>
  __device__ __forceinline__ int shortlist(std::uint32_t& cursor, std::uint32_t (&list)[Capacity],
                                           int size) const {
    const std::uint32_t word = cursor / 32 + laneIndex();
    unsigned kept = 0;
    if (32 * word < end) {
      kept = ~0U >> 32 - min(end - 32 * word, 32U) & ~0U << (laneIndex() == 0 ? cursor % 32 : 0);
      if (brick >= 0) kept &= ~bins.missing(brick, word);
    }
    const int up_to_here = size + sumUpToLane(__popc(kept));
    const int lanes = __popc(__ballot_sync(kAllLanes, up_to_here <= Capacity));
    std::uint32_t* to = list + up_to_here;
    for (kept = laneIndex() < lanes ? kept : 0; kept != 0;) {
      const int bit = highestBit(kept);
      *--to = 32 * word + bit;
      kept ^= 1U << bit;
    }
    cursor = (cursor / 32 + lanes) * 32;
    return __shfl_sync(kAllLanes, up_to_here, lanes - 1);
  }
};

/// All lanes must call each function together. The cube is in the field's coordinates.
template <class Field, class List = NearbyList>
class Nearby {
 public:
  using Element = typename Field::Element;

  __device__ __forceinline__ Nearby(const FieldView<Field>& field, Candidates candidates,
                                    Int3 first, int samples, List& list)
      : elements_(field.elements),
        candidates_(candidates),
        cube_(scalar::Cube::at(scalar::sampleAt(first), samples)),
        list_(list) {
    if constexpr (Field::kBounded) all_listed_ = gather(candidates.first) >= candidates.end;
  }

  __device__ __forceinline__ int size() const { return size_; }
  __device__ __forceinline__ bool allListed() const { return List::kHoldsAll || all_listed_; }
  __device__ __forceinline__ List& list() const { return list_; }
  __device__ __forceinline__ Element at(int place) const { return list_.at(place, elements_); }

  /// Calls `visit()` with each listful in the list.
  template <class Visit>
  __device__ __forceinline__ void forEachListful(const Visit& visit) {
    std::uint32_t cursor = candidates_.first;
    do {
      if (!allListed()) cursor = gather(cursor);
      visit();
    } while (!allListed() && cursor < candidates_.end);
  }

  /// Hands `sum` the elements, or every `stride`th from `first` if lanes share them out.
  template <int Unrolled = 2, class Sum>
  __device__ __forceinline__ void forEach(Sum& sum, int first = 0, int stride = 1) {
    if constexpr (Field::kBounded) {
      forEachListful([&] {
#pragma unroll Unrolled
        for (int i = first; i < size_; i += stride) sum(at(i));
      });
    } else {
#pragma unroll Unrolled
      for (std::uint32_t i = first; i < candidates_.end; i += stride) sum(Element(elements_[i]));
    }
  }

 private:
  __device__ __forceinline__ bool hasMore(std::uint32_t cursor, int size) const {
    return cursor < candidates_.end && (List::kHoldsAll || size <= List::kCapacity - kWarpLanes);
  }

  __device__ __forceinline__ void appendIfReaching(bool real, std::uint32_t index,
                                                   const Element& element) {
    const bool reaches = real & scalar::reaches(element, cube_);
    const unsigned ballot = __ballot_sync(kAllLanes, reaches);
    __syncwarp();
    if (reaches) list_.keep(size_ + votesBefore(ballot), index, element);
    size_ += __popc(ballot);
  }

  /// Shortlists entries by the bricks that they miss, and only then fetches the few elements left.
  __device__ __forceinline__ void gatherFromBin(std::uint32_t& cursor) {
    // So many warps' worth are fetched at once, so that their latencies overlap.
    constexpr int kAtOnce = sizeof(Element) <= sizeof(Ball) ? 2 : 1;
    int end = size_;
    while (hasMore(cursor, end)) end = candidates_.shortlist(cursor, list_.indices, end);
    __syncwarp();
    for (int i = size_ + laneIndex(); i - laneIndex() < end; i += kAtOnce * kWarpLanes) {
      std::uint32_t indices[kAtOnce];
      Element elements[kAtOnce];
#pragma unroll
      for (int n = 0; n < kAtOnce; ++n) {
        indices[n] = candidates_.bins.entries[list_.indices[min(i + n * kWarpLanes, end - 1)]];
        elements[n] = elements_[indices[n]];
      }
#pragma unroll
      for (int n = 0; n < kAtOnce; ++n)
        appendIfReaching(i + n * kWarpLanes < end, indices[n], elements[n]);
      __syncwarp();
    }
  }

  /// Fills the list from candidate `cursor` on, and returns where it stopped.
  __device__ __forceinline__ std::uint32_t gather(std::uint32_t cursor) {
    __syncwarp();
    size_ = 0;
    while (hasMore(cursor, size_)) {
      if (candidates_.isBinned()) {
        gatherFromBin(cursor);
      } else {
        const std::uint32_t index = min(cursor + laneIndex(), candidates_.end - 1);
        appendIfReaching(cursor + laneIndex() < candidates_.end, index, Element(elements_[index]));
        cursor += kWarpLanes;
      }
    }
    __syncwarp();
    return cursor;
  }

  const Element* elements_;
  Candidates candidates_;
  scalar::Cube cube_;
  List& list_;
  int size_ = 0;
  bool all_listed_ = true;
};

/// The elements that reach the brick at `at`.
template <class Field, class List>
__device__ __forceinline__ Nearby<Field, List> nearBrick(const Lattice& lattice,
                                                         const FieldView<Field>& field, Int3 at,
                                                         List& list) {
  Candidates candidates(field, lattice.blockIndex(blockOf(at)));
  candidates.brick = indexInBlock(at);
  return {field, candidates, lattice.inField(lattice.firstSample(at)), kBrickSamples, list};
}

}  // namespace metamarch::gpu
