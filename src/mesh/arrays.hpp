// Working through large arrays on every core, with results that do not depend on the threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"

namespace metamarch {

/// An index that refers to nothing.
constexpr std::uint32_t kNone = ~std::uint32_t{0};

/// An array that starts with no values, so that the threads which fill it share its page faults.
template <class Value>
class Array {
 public:
  Array() = default;
  explicit Array(std::size_t size)
      : values_(std::make_unique_for_overwrite<Value[]>(size)), size_(size) {
    preferHugePages(values_.get(), size * sizeof(Value));
  }
  Array(std::size_t size, Value value) : Array(size) {
    parallelRanges(size, 1 << 14, [&](std::size_t first, std::size_t end) {
      std::fill(values_.get() + first, values_.get() + end, value);
    });
  }

  std::size_t size() const { return size_; }
  const Value* begin() const { return values_.get(); }
  const Value* end() const { return values_.get() + size_; }
  Value& operator[](std::size_t i) { return values_[i]; }
  const Value& operator[](std::size_t i) const { return values_[i]; }

 private:
  std::unique_ptr<Value[]> values_;
  std::size_t size_ = 0;
};

/// For a place that several threads may write in one loop, and that none reads until it ends.
template <class Value>
void storeShared(Value& place, std::type_identity_t<Value> value) {
  std::atomic_ref(place).store(value, std::memory_order_relaxed);
}

/// Asks for the cache line of item `index`, or for one some `lines` after it. There need be no such
/// item.
template <class Value>
void prefetch(const Value* values, std::size_t index, std::ptrdiff_t lines = 0) {
  __builtin_prefetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(values) +
                                                index * sizeof(Value) + 64 * lines));
}

/// Calls body(i) for each i below `count`, and lets `meter` cancel after each `run` of them.
template <class Body>
void forEach(std::size_t count, std::size_t run, Meter& meter, const Body& body) {
  parallelFor((count + run - 1) / run, [&](std::size_t index) {
    const std::size_t end = std::min(count, (index + 1) * run);
    for (std::size_t i = index * run; i < end; ++i) body(i);
    meter.add();
  });
}

/// Each index_of(i), for i below `count`, that is wanted. Both functions are asked twice.
template <class Wanted, class IndexOf = std::identity>
Array<std::uint32_t> indicesWhere(std::size_t count, const Wanted& wanted,
                                  const IndexOf& index_of = {}) {
  constexpr std::size_t kRun = 1 << 12;
  std::vector<std::size_t> starts((count + kRun - 1) / kRun + 1);
  const auto each_run = [&](const auto& body) {
    parallelFor(starts.size() - 1,
                [&](std::size_t run) { body(run, run * kRun, std::min(count, (run + 1) * kRun)); });
  };
  each_run([&](std::size_t run, std::size_t first, std::size_t end) {
    std::size_t found = 0;
    for (std::size_t i = first; i < end; ++i) found += wanted(index_of(i)) ? 1 : 0;
    starts[run + 1] = found;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Array<std::uint32_t> indices(starts.back());
  each_run([&](std::size_t run, std::size_t first, std::size_t end) {
    for (std::size_t i = first, at = starts[run]; i < end; ++i) {
      if (wanted(index_of(i))) indices[at++] = index_of(i);
    }
  });
  return indices;
}

/// The items at `indices`, each of `width` values. An empty array stays empty.
template <class Value, class Indices>
std::vector<Value> gather(const std::vector<Value>& values, const Indices& indices,
                          std::size_t width = 1) {
  if (values.empty()) return {};
  std::vector<Value> result(indices.size() * width);
  parallelFor(indices.size(), [&](std::size_t i) {
    for (std::size_t k = 0; k < width; ++k) result[i * width + k] = values[indices[i] * width + k];
  });
  return result;
}

}  // namespace metamarch
