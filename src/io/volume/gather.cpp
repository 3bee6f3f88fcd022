#include "io/volume/gather.hpp"

#include <algorithm>
#include <cstdint>

#include "base/parallel.hpp"

namespace metamarch::io {
namespace {

/// The samples from (i, j, k) along an axis.
Column lineAt(const StridedSamples& samples, std::size_t i, std::size_t j, std::size_t k,
              int axis) {
  const auto& strides = samples.strides;
  return {samples.bytes.data() + i * strides[0] + j * strides[1] + k * strides[2], strides[axis],
          samples.scalar, samples.big_endian};
}

void copyRows(const StridedSamples& samples, SampleType type, char* out) {
  const std::size_t sample_size = sizeOf(type);
  const auto& dims = samples.dims;
  constexpr std::size_t kBytesBetweenEvictions = std::size_t{32} << 20;
  const std::size_t batch = kBytesBetweenEvictions / samples.strides[1] + 1;
  const std::size_t rows = dims[1] * dims[2];
  // Tasks that share a huge page would wait for one another's page fault.
  const std::size_t grain = (std::size_t{4} << 20) / (dims[0] * sample_size);
  for (std::size_t first = 0; first < rows; first += batch) {
    parallelRanges(std::min(batch, rows - first), grain, [&](std::size_t from, std::size_t to) {
      for (std::size_t row = first + from; row < first + to; ++row) {
        lineAt(samples, 0, row % dims[1], row / dims[1], 0)
            .copyAsSamples(dims[0], type, out + row * dims[0] * sample_size);
      }
    });
    samples.bytes.evict();
  }
}

/// For a file whose last axis is fastest. Tiles pass through the first-level cache, so that both
/// the reads and the writes are whole cache lines.
template <class Word>
void transpose(const StridedSamples& samples, SampleType type, Word* out) {
  constexpr std::size_t kTile = 64;
  const auto& dims = samples.dims;
  for (std::size_t i0 = 0; i0 < dims[0]; i0 += kTile) {
    const std::size_t width = std::min(kTile, dims[0] - i0);
    parallelFor(dims[1], [&](std::size_t j) {
      alignas(64) char tile[kTile][kTile * sizeof(Word)];
      for (std::size_t k0 = 0; k0 < dims[2]; k0 += kTile) {
        const std::size_t depth = std::min(kTile, dims[2] - k0);
        for (std::size_t i = 0; i < width; ++i) {
          lineAt(samples, i0 + i, j, k0, 2).copyAsSamples(depth, type, tile[i]);
        }
        for (std::size_t k = 0; k < depth; ++k) {
          Word* row = out + ((k0 + k) * dims[1] + j) * dims[0] + i0;
          for (std::size_t i = 0; i < width; ++i) {
            std::memcpy(row + i, &tile[i][k * sizeof(Word)], sizeof(Word));
          }
        }
      }
    });
    samples.bytes.evict();
  }
}

}  // namespace

bool StridedSamples::isNative() const {
  const std::size_t size = sizeOf(scalar);
  return (!big_endian || size == 1) && reinterpret_cast<std::uintptr_t>(bytes.data()) % size == 0;
}

std::shared_ptr<const void> gather(const StridedSamples& samples, SampleType type) {
  const std::size_t size = sizeOf(type);
  const auto& dims = samples.dims;
  const bool dense = samples.strides == std::array{size, size * dims[0], size * dims[0] * dims[1]};
  if (dense && samples.isNative() && type == samples.scalar && samples.bytes.file() == nullptr) {
    return {samples.bytes.owner(), samples.bytes.data()};
  }

  std::shared_ptr<char> array = allocateSamples(dims[0] * dims[1] * dims[2] * size);
  void* out = array.get();
  if (samples.strides[0] < samples.strides[2]) {
    copyRows(samples, type, array.get());
  } else if (size == 1) {
    transpose(samples, type, static_cast<std::uint8_t*>(out));
  } else if (size == 2) {
    transpose(samples, type, static_cast<std::uint16_t*>(out));
  } else if (size == 4) {
    transpose(samples, type, static_cast<std::uint32_t*>(out));
  } else {
    transpose(samples, type, static_cast<std::uint64_t*>(out));
  }
  samples.bytes.checkUnchanged();
  return array;
}

}  // namespace metamarch::io
