// The elements that reach a cube of samples, gathered by a warp, in element order.
#pragma once

#include "core/scalar.hpp"
#include "cuda/warp.cuh"

namespace metamarch::gpu {

/// A warp's shared memory for Nearby. If more elements reach the cube, each pass over them gathers
/// them again, a listful at a time.
struct NearbyList {
  static constexpr int kCapacity = 384;
  std::uint32_t indices[kCapacity];
};

/// The entries of a block's bin, or all the elements if there are no bins.
struct Candidates {
  const std::uint32_t* entries = nullptr;
  const std::uint32_t* keys = nullptr;
  std::uint32_t count;
  std::uint32_t miss_bits = 0;  ///< An entry with any of these in its key is passed over.

  template <class Field>
  __device__ __forceinline__ Candidates(const FieldView<Field>& field, std::uint32_t block)
      : count(field.count) {
    if (!Field::kBounded || field.bins.starts == nullptr) return;
    const std::uint32_t start = field.bins.starts[block];
    entries = field.bins.entries + start;
    keys = field.bins.keys + start;
    count = field.bins.starts[block + 1] - start;
  }
};

/// All lanes must call each function together. The cube is in the field's coordinates.
template <class Field>
class Nearby {
 public:
  __device__ __forceinline__ Nearby(const FieldView<Field>& field, Candidates candidates,
                                    Int3 first, int samples, NearbyList& list)
      : elements_(field.elements),
        candidates_(candidates),
        cube_(scalar::Cube::at(scalar::sampleAt(first), samples)),
        list_(list) {
    if constexpr (Field::kBounded) all_listed_ = gather(0) >= candidates.count;
  }

  __device__ __forceinline__ bool isCrowded() const { return size_ >= kElementsForOctants; }

  /// Hands `sum` the elements, or every `stride`th from `first` if lanes share them out.
  template <class Sum>
  __device__ __forceinline__ void forEach(Sum& sum, int first = 0, int stride = 1) {
    if constexpr (Field::kBounded) {
      std::uint32_t cursor = 0;
      do {
        if (!all_listed_) cursor = gather(cursor);
#pragma unroll 2
        for (int i = first; i < size_; i += stride) sum(Element(elements_[list_.indices[i]]));
      } while (!all_listed_ && cursor < candidates_.count);
    } else {
#pragma unroll 2
      for (std::uint32_t i = first; i < candidates_.count; i += stride) sum(Element(elements_[i]));
    }
  }

 private:
  using Element = typename Field::Element;

  /// Candidates whose keys are read at once, so that their latencies overlap.
  static constexpr int kTile = 4 * kWarpLanes;

  __device__ __forceinline__ bool hasMore(std::uint32_t cursor, int size) const {
    return cursor < candidates_.count && size <= NearbyList::kCapacity - kTile;
  }

  /// Appends the values of the lanes that want theirs kept, and returns the new size.
  __device__ __forceinline__ int append(int size, bool keep, std::uint32_t value) {
    const unsigned ballot = __ballot_sync(kAllLanes, keep);
    if (keep) list_.indices[size + votesBefore(ballot)] = value;
    return size + __popc(ballot);
  }

  __device__ __forceinline__ void appendIfReaching(bool real, std::uint32_t index) {
    const bool reaches = scalar::reaches(Element(elements_[index]), cube_);
    __syncwarp();
    size_ = append(size_, real && reaches, index);
  }

  /// Shortlists binned candidates by their keys, which are consecutive in memory, and only then
  /// fetches the few elements that are left.
  __device__ __forceinline__ std::uint32_t gatherFromBin(std::uint32_t cursor) {
    int end = size_;
    for (; hasMore(cursor, end); cursor += kTile) {
      bool kept[kTile / kWarpLanes];
#pragma unroll
      for (int i = 0; i < kTile / kWarpLanes; ++i) {
        const std::uint32_t entry = cursor + i * kWarpLanes + laneIndex();
        const std::uint32_t key = __ldg(candidates_.keys + min(entry, candidates_.count - 1));
        kept[i] = (entry < candidates_.count) & ((key & candidates_.miss_bits) == 0);
      }
#pragma unroll
      for (int i = 0; i < kTile / kWarpLanes; ++i) {
        end = append(end, kept[i], cursor + i * kWarpLanes + laneIndex());
      }
    }
    __syncwarp();
    for (int next = size_; next < end; next += kWarpLanes) {
      const int i = next + laneIndex();
      appendIfReaching(i < end, __ldg(candidates_.entries + list_.indices[min(i, end - 1)]));
      __syncwarp();
    }
    return cursor;
  }

  /// Fills the list from candidate `cursor` on, and returns where it stopped.
  __device__ __forceinline__ std::uint32_t gather(std::uint32_t cursor) {
    __syncwarp();
    size_ = 0;
    while (hasMore(cursor, size_)) {
      if (candidates_.entries != nullptr) {
        cursor = gatherFromBin(cursor);
      } else {
        const std::uint32_t index = cursor + laneIndex();
        appendIfReaching(index < candidates_.count, min(index, candidates_.count - 1));
        cursor += kWarpLanes;
      }
    }
    __syncwarp();
    return cursor;
  }

  const Element* elements_;
  Candidates candidates_;
  scalar::Cube cube_;
  NearbyList& list_;
  int size_ = 0;
  bool all_listed_ = true;
};

/// The elements that reach the brick at `at`.
template <class Field>
__device__ __forceinline__ Nearby<Field> nearBrick(const Lattice& lattice,
                                                   const FieldView<Field>& field, Int3 at,
                                                   NearbyList& list) {
  Candidates candidates(field, lattice.blockIndex(blockOf(at)));
  candidates.miss_bits = field.bins.missBits(at);
  return {field, candidates, lattice.inField(lattice.firstSample(at)), kBrickSamples, list};
}

}  // namespace metamarch::gpu
