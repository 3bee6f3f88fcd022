// The range and the distribution of a volume's values.
#include <algorithm>
#include <cmath>
#include <limits>

#include "choose/volume_values.hpp"
#include "core/sample_type.hpp"
#include "metamarch/choose.hpp"

namespace metamarch {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr ValueRange kNoValues{kInfinity, -kInfinity};

ValueRange spanning(const ValueRange& a, const ValueRange& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}

template <class Sample>
ValueRange finiteRange(const Sample* samples, std::ptrdiff_t stride, std::size_t count) {
  // Many running extremes become vector instructions. NaN never wins a comparison.
  using Value = ValueOf<Sample>;
  constexpr std::size_t kLanes = 64;
  std::array<Value, kLanes> min;
  std::array<Value, kLanes> max;
  min.fill(std::numeric_limits<Value>::max());
  max.fill(std::numeric_limits<Value>::lowest());
  std::size_t done = 0;
  for (; stride == 1 && done + kLanes <= count; done += kLanes) {
    for (std::size_t i = 0; i < kLanes; ++i) {
      min[i] = std::min<Value>(min[i], samples[done + i]);
      max[i] = std::max<Value>(max[i], samples[done + i]);
    }
  }
  ValueRange range{1.0 * std::ranges::min(min), 1.0 * std::ranges::max(max)};
  if (range.min > range.max || std::isinf(range.min) || std::isinf(range.max)) {
    range = kNoValues;
    done = 0;
  }
  for (; done < count; ++done) {
    const double sample = 1.0 * samples[static_cast<std::ptrdiff_t>(done) * stride];
    if (std::isfinite(sample)) range = spanning(range, {sample, sample});
  }
  return range;
}

}  // namespace

std::optional<ValueRange> rangeOf(const Volume& volume) {
  requireOnHost(volume);
  const auto add = [&](ValueRange& range, const SampleRun& run) {
    visitSampleType(volume.type, [&]<class Sample>(Sample) {
      const Sample* samples = static_cast<const Sample*>(volume.data) + run.offset;
      range = spanning(range, finiteRange(samples, run.stride, run.count));
    });
  };
  const ValueRange stored = reduceRuns(volume, kNoValues, add, spanning);
  if (stored.min > stored.max) return std::nullopt;
  const auto [min, max] = std::minmax({valueOf(volume, stored.min), valueOf(volume, stored.max)});
  return ValueRange{min, max};
}

Histogram histogramOf(const Volume& volume, int bins) {
  const std::optional<ValueRange> range = rangeOf(volume);
  if (!range || bins < 1) return {};
  using Counts = std::vector<std::uint64_t>;
  const double width = (range->max - range->min) / bins;
  const auto add = [&, min = range->min](Counts& counts, double value) {
    if (!std::isfinite(value)) return;
    const double bin = (value - min) / width;  // NaN if width is 0.
    ++counts[bin >= bins ? bins - 1 : bin > 0 ? static_cast<int>(bin) : 0];
  };
  const auto sum = [](Counts a, const Counts& b) {
    std::ranges::transform(a, b, a.begin(), std::plus());
    return a;
  };
  return {range->min, range->max, reduceValues(volume, Counts(bins), add, sum)};
}

}  // namespace metamarch
