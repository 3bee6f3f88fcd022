// Picking some items out of an array, on every core and in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/parallel.hpp"

namespace metamarch {

/// Each i below `count` for which wanted(i) is true, which is asked twice.
template <class Wanted>
std::vector<std::uint32_t> indicesWhere(std::size_t count, const Wanted& wanted) {
  constexpr std::size_t kRun = 1 << 12;
  std::vector<std::size_t> starts((count + kRun - 1) / kRun + 1);
  const auto each_run = [&](const auto& body) {
    parallelFor(starts.size() - 1,
                [&](std::size_t run) { body(run, run * kRun, std::min(count, (run + 1) * kRun)); });
  };
  each_run([&](std::size_t run, std::size_t first, std::size_t end) {
    std::size_t found = 0;
    for (std::size_t i = first; i < end; ++i) found += wanted(i) ? 1 : 0;
    starts[run + 1] = found;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> indices(starts.back());
  each_run([&](std::size_t run, std::size_t first, std::size_t end) {
    for (std::size_t i = first, at = starts[run]; i < end; ++i) {
      if (wanted(i)) indices[at++] = i;
    }
  });
  return indices;
}

/// The items at `indices`, each of `width` values. An empty array stays empty.
template <class Value>
std::vector<Value> gather(const std::vector<Value>& values, std::span<const std::uint32_t> indices,
                          std::size_t width = 1) {
  if (values.empty()) return {};
  std::vector<Value> result(indices.size() * width);
  parallelFor(indices.size(), [&](std::size_t i) {
    for (std::size_t k = 0; k < width; ++k) result[i * width + k] = values[indices[i] * width + k];
  });
  return result;
}

}  // namespace metamarch
