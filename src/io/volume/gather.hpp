// From samples in any order and type to a dense array.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "io/bytes.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {

struct StridedSamples {
  Bytes bytes;
  SampleType scalar;
  bool big_endian;
  std::array<std::size_t, 3> dims{};
  std::array<std::size_t, 3> strides{};  ///< In bytes.

  /// Whether a Volume could point at them as they are.
  bool isNative() const;
};

/// An array of `type`, as in Column::copyAsSamples, first axis fastest. It never points into a
/// file.
std::shared_ptr<const void> gather(const StridedSamples& samples, SampleType type);

}  // namespace metamarch::io
