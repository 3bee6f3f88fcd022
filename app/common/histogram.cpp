#include "app/common/histogram.hpp"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/common/volume_values.hpp"

namespace metamarch {
namespace {

constexpr ValueRange kNoValues{std::numeric_limits<double>::infinity(),
                               -std::numeric_limits<double>::infinity()};

/// Calls `visit` with spans of the stored samples, from several threads.
template <class Visit>
void forEachBatch(const Volume& volume, const Visit& visit) {
  constexpr std::size_t kBatch = 1 << 16;
  visitSamples(volume, [&](auto samples) {
    tbb::parallel_for(std::size_t{0}, samples.size(), kBatch, [&](std::size_t first) {
      visit(samples.subspan(first, std::min(kBatch, samples.size() - first)));
    });
  });
}

ValueRange join(const ValueRange& a, const ValueRange& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}

template <class Sample>
ValueRange finiteRange(std::span<const Sample> samples) {
  // Many running extremes become vector instructions. NaN never wins a comparison.
  constexpr std::size_t kLanes = 64;
  std::array<Sample, kLanes> min;
  std::array<Sample, kLanes> max;
  min.fill(std::numeric_limits<Sample>::max());
  max.fill(std::numeric_limits<Sample>::lowest());
  std::size_t done = 0;
  for (; done + kLanes <= samples.size(); done += kLanes) {
    for (std::size_t i = 0; i < kLanes; ++i) {
      min[i] = std::min(min[i], samples[done + i]);
      max[i] = std::max(max[i], samples[done + i]);
    }
  }
  ValueRange range{1.0 * std::ranges::min(min), 1.0 * std::ranges::max(max)};
  if (range.min > range.max || std::isinf(range.min) || std::isinf(range.max)) {
    range = kNoValues;
    done = 0;
  }
  for (const double sample : samples.subspan(done)) {
    if (std::isfinite(sample)) range = join(range, {sample, sample});
  }
  return range;
}

}  // namespace

std::optional<ValueRange> rangeOf(const Volume& volume) {
  tbb::combinable<ValueRange> ranges([] { return kNoValues; });
  forEachBatch(volume,
               [&](auto batch) { ranges.local() = join(ranges.local(), finiteRange(batch)); });
  const ValueRange stored = ranges.combine(join);
  if (stored.min > stored.max) return std::nullopt;
  const auto [min, max] = std::minmax({valueOf(volume, stored.min), valueOf(volume, stored.max)});
  return ValueRange{min, max};
}

Histogram histogramOf(const Volume& volume, int bins) {
  const std::optional<ValueRange> range = rangeOf(volume);
  if (!range || bins < 1) return {};
  using Counts = std::vector<std::uint64_t>;
  Histogram histogram{range->min, range->max, Counts(bins)};
  tbb::combinable<Counts> counts([&] { return Counts(bins); });
  const double width = (range->max - range->min) / bins;
  forEachBatch(volume, [&](auto batch) {
    Counts& some = counts.local();
    for (const double sample : batch) {
      if (!std::isfinite(sample)) continue;
      const double bin = (valueOf(volume, sample) - range->min) / width;  // NaN if width is 0.
      ++some[bin >= bins ? bins - 1 : bin > 0 ? static_cast<int>(bin) : 0];
    }
  });
  counts.combine_each([&](const Counts& some) {
    for (int i = 0; i < bins; ++i) histogram.counts[i] += some[i];
  });
  return histogram;
}

}  // namespace metamarch
