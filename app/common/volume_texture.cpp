#include "app/common/volume_texture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "app/common/volume_values.hpp"
#include "base/median.hpp"

namespace metamarch {
namespace {

/// A sample's value, and those of the next along each axis.
struct Corner {
  double value;
  std::array<double, 3> next;
};

std::vector<Corner> takeCorners(const Volume& volume) {
  const std::size_t row = volume.dims[0];
  const std::size_t slice = row * volume.dims[1];
  const std::size_t step = samplingStep(volume);
  std::vector<Corner> corners;
  visitSamples(volume, [&](auto samples) {
    const auto at = [&](std::size_t i) { return valueOf(volume, samples[i]); };
    for (std::size_t i = 0; i + slice < samples.size(); i += step) {
      corners.push_back({at(i), {at(i + 1), at(i + row), at(i + slice)}});
    }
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
  double peak = -HUGE_VAL;
  visitSamples(volume, [&](auto samples) {
    double before = -HUGE_VAL;
    for (const double sample : samples) {
      const double value = std::isfinite(sample) ? sign * valueOf(volume, sample) : -HUGE_VAL;
      peak = std::max(peak, std::min(before, value));
      before = value;
    }
  });
  return peak;
}

double borderShareFrom(const Volume& volume, double level) {
  const int nx = volume.dims[0];
  const int ny = volume.dims[1];
  const int nz = volume.dims[2];
  double all = 0;
  double above = 0;
  visitSamples(volume, [&](auto samples) {
    for (int z = 0; z < nz; ++z) {
      for (int y = 0; y < ny; ++y) {
        const auto row = samples.subspan((std::size_t{1} * z * ny + y) * nx);
        const bool on_face = z == 0 || z == nz - 1 || y == 0 || y == ny - 1;
        for (int x = 0; x < nx; x += on_face ? 1 : nx - 1, ++all) {
          above += valueOf(volume, row[x]) >= level;
        }
      }
    }
  });
  return above / all;
}

}  // namespace metamarch
