// Where kernels run: the emulator, or a GPU.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/emulator/trace.hpp"

namespace metamarch::lab {

using emulator::Array;
using emulator::Dim;
using emulator::Finding;

/// Each launch gets this much `extern __shared__` memory for each thread of a block.
inline constexpr int kSharedBytesForThread = 8;

class Device {
 public:
  virtual ~Device() = default;

  /// Whether the learner's kernel of this name is loaded.
  virtual bool has(std::string_view kernel) const = 0;

  /// A copy of `data`, which lasts until `clear`.
  virtual void* upload(const Array& array, const void* data) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void clear() = 0;

  /// Each argument lies in the low bytes of its slot. Returns what went wrong.
  virtual std::vector<Finding> launch(std::string_view kernel, Dim grid, Dim block,
                                      std::span<std::uint64_t> arguments) = 0;

  /// Adds what it knows of how the last launch came to leave a wrong value at this address.
  virtual void explain(Finding& /*wrong*/, const void* /*address*/) const {}
};

}  // namespace metamarch::lab
