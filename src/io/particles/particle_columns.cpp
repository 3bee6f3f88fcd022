#include "io/particles/particle_columns.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.hpp"
#include "io/bytes.hpp"
#include "io/failure.hpp"
#include "io/limits.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kBatch = 1024;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
using Columns = std::span<const Column>;

/// Calls visit(column, first, values) for a few particles at a time, while they are in the cache.
template <class Visit>
void forEachBatch(Columns columns, std::size_t from, std::size_t to, const Visit& visit) {
  std::array<double, kBatch> values;
  for (std::size_t first = from; first < to; first += kBatch) {
    const std::size_t count = std::min(kBatch, to - first);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      columns[c].copyAsDoubles(first, count, values.data());
      visit(c, first, std::span(values.data(), count));
    }
  }
}

/// Calls store(column, particle, value) for every value.
template <class Store>
void forEachValue(Columns columns, std::size_t count, const Store& store) {
  parallelRanges(count, 256 * kBatch, [&](std::size_t from, std::size_t to) {
    forEachBatch(columns, from, to,
                 [&](std::size_t c, std::size_t first, std::span<double> values) {
                   for (std::size_t i = 0; i < values.size(); ++i) store(c, first + i, values[i]);
                 });
  });
}

/// The range of the finite values in each of up to three columns.
struct Ranges {
  Vec3 min{kInfinity, kInfinity, kInfinity};
  Vec3 max{-kInfinity, -kInfinity, -kInfinity};
  bool all_finite = true;
};

Ranges rangesOf(Columns columns, std::size_t count) {
  const auto extend = [&](std::size_t from, std::size_t to) {
    Ranges ranges;
    forEachBatch(columns, from, to, [&](std::size_t c, std::size_t, std::span<double> values) {
      double min = ranges.min[c];
      double max = ranges.max[c];
      for (const double value : values) {
        if (value >= min && value <= max) continue;  // Nearly always, so it predicts well.
        if (std::isfinite(value)) {
          min = std::min(min, value);
          max = std::max(max, value);
        } else {
          ranges.all_finite = false;
        }
      }
      ranges.min[c] = min;
      ranges.max[c] = max;
    });
    return ranges;
  };
  const auto join = [](Ranges a, const Ranges& b) {
    for (int c = 0; c < 3; ++c) {
      a.min[c] = std::min(a.min[c], b.min[c]);
      a.max[c] = std::max(a.max[c], b.max[c]);
    }
    a.all_finite = a.all_finite && b.all_finite;
    return a;
  };
  return parallelReduce(count, 64 * kBatch, Ranges(), extend, join);
}

/// Zero, unless the particles are so far from it, for their size, that float32 would lose bits.
Vec3 chooseOrigin(const Ranges& ranges) {
  constexpr double kFar = 8;
  constexpr double kLargest = 1e30;
  Vec3 centre{};
  double size = 0;
  double distance = 0;
  for (int c = 0; c < 3; ++c) {
    if (ranges.min[c] > ranges.max[c]) return {};
    if (ranges.min[c] < -kLargest || ranges.max[c] > kLargest) fail("a coordinate is beyond 1e30");
    centre[c] = (ranges.min[c] + ranges.max[c]) / 2;
    size = std::max(size, ranges.max[c] - ranges.min[c]);
    distance = std::max(distance, std::abs(centre[c]));
  }
  return distance > kFar * size ? centre : Vec3{};
}

double fullColorValue(const std::array<Column, 3>& columns, std::size_t count,
                      std::optional<SampleType> type) {
  if (type == SampleType::kUint8) return 255;
  if (type == SampleType::kUint16) return 65535;
  // Fractions overshoot a little by rounding, and declared floats by more where light is bright.
  // Some programs put bytes in floats all the same.
  const bool floats = type == SampleType::kFloat32 || type == SampleType::kFloat64;
  const double most_fraction = floats ? 16 : type ? 0 : 1.5;
  const double largest = std::ranges::max(rangesOf(columns, count).max);
  return largest <= most_fraction ? 1 : largest < 256 ? 255 : 65535;
}

class Arrays {
 public:
  template <class T>
  std::span<T> add(std::size_t count) {
    blocks_.push_back(allocate(count * sizeof(T)));
    return {reinterpret_cast<T*>(blocks_.back().get()), count};
  }

 private:
  std::vector<std::shared_ptr<char>> blocks_;
};

void copyRadii(const ParticleColumns& columns, std::span<float> radii) {
  forEachValue({&*columns.radius, 1}, radii.size(), [&](std::size_t, std::size_t i, double value) {
    radii[i] = static_cast<float>(value * columns.radius_factor);
  });
  const auto bad = std::find_if(radii.begin(), radii.end(), [](float r) { return r < 0; });
  if (bad != radii.end()) {
    fail("particle " + std::to_string(bad - radii.begin() + 1) + " has a negative radius");
  }
}

void copyColors(const std::array<Column, 3>& columns, std::optional<SampleType> type,
                std::span<Color> colors) {
  const double factor = 255 / fullColorValue(columns, colors.size(), type);
  std::fill(colors.begin(), colors.end(), Color());
  forEachValue(columns, colors.size(), [&](std::size_t c, std::size_t i, double value) {
    constexpr std::uint8_t Color::*kChannels[] = {&Color::r, &Color::g, &Color::b};
    if (std::isnan(value)) return;
    colors[i].*kChannels[c] =
        static_cast<std::uint8_t>(std::rint(std::clamp(value * factor, 0., 255.)));
  });
}

}  // namespace

Column columnOf(std::span<const double> table, std::size_t width, std::size_t index) {
  if (table.empty()) return {};
  return {reinterpret_cast<const char*>(&table[index]), width * sizeof(double)};
}

ParsedFrame particlesFrom(const ParticleColumns& columns) {
  checkLimit(columns.count, kMaxParticles, "particles");
  const Ranges ranges = rangesOf(columns.position, columns.count);
  const Vec3 origin = chooseOrigin(ranges);
  const auto arrays = std::make_shared<Arrays>();
  const auto positions = arrays->add<Vec3f>(columns.count);
  const auto radii = arrays->add<float>(columns.radius ? columns.count : 0);
  const auto colors = arrays->add<Color>(columns.color ? columns.count : 0);
  forEachValue(columns.position, columns.count, [&](std::size_t c, std::size_t i, double value) {
    positions[i][c] = static_cast<float>(value - origin[c]);
  });
  if (columns.radius) copyRadii(columns, radii);
  if (columns.color) copyColors(*columns.color, columns.color_type, colors);
  std::vector<std::span<float>> carried;
  for (const AttributeColumns& attribute : columns.attributes) {
    const std::size_t width = attribute.parts.size();
    const auto values = carried.emplace_back(arrays->add<float>(columns.count * width));
    forEachValue(attribute.parts, columns.count, [&](std::size_t c, std::size_t i, double value) {
      values[i * width + c] = static_cast<float>(value);
    });
  }

  std::size_t kept = ranges.all_finite ? columns.count : 0;
  for (std::size_t i = kept; i < columns.count; ++i) {
    if (!std::isfinite(positions[i][0] + positions[i][1] + positions[i][2])) continue;
    positions[kept] = positions[i];
    if (columns.radius) radii[kept] = radii[i];
    if (columns.color) colors[kept] = colors[i];
    for (const std::span<float> values : carried) {
      const std::size_t width = values.size() / columns.count;
      for (std::size_t c = 0; c < width; ++c) values[kept * width + c] = values[i * width + c];
    }
    ++kept;
  }
  Particles particles{.positions = positions.first(kept),
                      .radii = radii.first(std::min(kept, radii.size())),
                      .colors = colors.first(std::min(kept, colors.size())),
                      .origin = origin,
                      .owner = arrays};
  for (std::size_t i = 0; i < carried.size(); ++i) {
    const auto& [name, parts] = columns.attributes[i];
    particles.attributes.push_back(
        {name, static_cast<int>(parts.size()), carried[i].first(kept * parts.size())});
  }
  ParsedFrame frame{.source = particles, .arrays = columns.arrays};
  const auto warn = [&](std::size_t count, const std::string& text) {
    if (count == 0) return;
    frame.warnings.emplace_back(std::to_string(count) + " of " + std::to_string(columns.count) +
                                " particles " + text);
  };
  warn(columns.count - kept, "left out, for a position that is NaN or infinite");
  warn(std::count_if(particles.radii.begin(), particles.radii.end(),
                     [](float r) { return r == 0 || !std::isfinite(r); }),
       "will not show, for a radius that is zero, NaN or infinite");
  return frame;
}

}  // namespace metamarch::io
