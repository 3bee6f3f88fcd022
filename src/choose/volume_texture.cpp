#include "choose/volume_texture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "base/median.hpp"
#include "choose/volume_values.hpp"

namespace metamarch {
namespace {

/// A sample's value, and those of the next along each axis, or at its end of the one before.
struct Corner {
  double value;
  std::array<double, 3> next;
};

std::vector<Corner> takeCorners(const Volume& volume) {
  const std::size_t row = volume.dims[0];
  const std::size_t slice = row * volume.dims[1];
  const std::size_t step = samplingStep(volume);
  std::vector<Corner> corners((sampleCount(volume) - slice + step - 1) / step);
  parallelFor(corners.size(), [&](std::size_t i) {
    const std::size_t at = i * step;
    const auto next = [&](std::size_t stride, std::size_t count) {
      return valueAt(volume, at / stride % count + 1 < count ? at + stride : at - stride);
    };
    corners[i] = {valueAt(volume, at),
                  {next(1, row), next(row, volume.dims[1]), next(slice, volume.dims[2])}};
  });
  return corners;
}

}  // namespace

bool isPatchwork(const Volume& volume, double background, double commonest) {
  std::size_t others = 0;
  std::size_t flat = 0;
  double faintest = HUGE_VAL;
  std::vector<double> rim;  // How far the samples beside the background are from it.
  for (const auto& [value, next] : takeCorners(volume)) {
    if (value == background || !std::isfinite(value)) continue;
    faintest = std::min(faintest, std::abs(value - background));
    if (std::ranges::count(next, background) > 0) rim.push_back(std::abs(value - background));
    if (value == commonest) continue;
    ++others;
    flat += std::ranges::count(next, value) >= 2;
  }
  // A smooth field in few bits has flat regions too, but it fades out through its faintest value.
  return 2 * flat > others && 2 * std::ranges::count(rim, faintest) < std::ssize(rim);
}

double noiseOf(const Volume& volume) {
  std::vector<double> steps;
  for (const auto& [value, next] : takeCorners(volume)) {
    if (std::isfinite(next[0] - value)) steps.push_back(std::abs(next[0] - value));
  }
  if (steps.empty()) return 0;
  constexpr double kMedianStep = 0.954;  // Between two standard normal values.
  return median(std::move(steps)) / kMedianStep;
}

double sharedPeak(const Volume& volume, double sign) {
  const auto [nx, ny, nz] = volume.dims;
  const Volume firsts = crop(volume, {0, 0, 0}, {nx - 1, ny, nz});
  const Volume seconds = crop(volume, {1, 0, 0}, {nx - 1, ny, nz});
  const auto add = [&](double& peak, const SampleRun& run) {
    std::array<ValueBuffer, 2> pair;
    for (std::size_t done = 0; done < run.count; done += pair[0].size()) {
      const SampleRun part = run.part(done, pair[0].size());
      readValues(firsts, part, pair[0]);
      readValues(seconds, part, pair[1]);
      for (std::size_t i = 0; i < part.count; ++i) {
        if (!std::isfinite(pair[0][i]) || !std::isfinite(pair[1][i])) continue;
        peak = std::max(peak, std::min(sign * pair[0][i], sign * pair[1][i]));
      }
    }
  };
  return reduceRuns(firsts, -HUGE_VAL, add, [](double a, double b) { return std::max(a, b); });
}

double borderShareFrom(const Volume& volume, double level) {
  const auto add = [level](std::size_t& count, double value) { count += value >= level; };
  std::size_t above = 0;
  std::size_t all = 0;
  // Two faces are peeled off each axis in turn, so that no sample counts twice.
  std::array<int, 3> first{};
  std::array<int, 3> dims = volume.dims;
  for (int axis = 0; axis < 3 && std::ranges::min(dims) > 0; ++axis) {
    dims[axis] = 1;
    for (const int layer : {0, volume.dims[axis] - 1}) {
      first[axis] = layer;
      const Volume face = crop(volume, first, dims);
      above += reduceValues(face, std::size_t{0}, add, std::plus());
      all += sampleCount(face);
    }
    first[axis] = 1;
    dims[axis] = volume.dims[axis] - 2;
  }
  return static_cast<double>(above) / static_cast<double>(all);
}

}  // namespace metamarch
