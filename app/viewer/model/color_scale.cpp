#include "app/viewer/model/color_scale.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

/// Nine even steps along viridis, by Nathaniel Smith and Stéfan van der Walt (CC0).
constexpr std::array<Color, 9> kScaleStops{{{68, 1, 84},
                                            {71, 45, 123},
                                            {59, 82, 139},
                                            {44, 114, 142},
                                            {33, 145, 140},
                                            {40, 174, 128},
                                            {94, 201, 98},
                                            {173, 220, 48},
                                            {253, 231, 37}}};

const ParticleAttribute* attributeOf(const Particles& particles, const std::string& name) {
  const auto found = std::ranges::find(particles.attributes, name, &ParticleAttribute::name);
  return found == particles.attributes.end() ? nullptr : &*found;
}

double shownValue(const ParticleAttribute& attribute, std::size_t particle) {
  const float* parts = &attribute.values[particle * attribute.components];
  const double value =
      attribute.components == 1 ? parts[0] : std::hypot(parts[0], parts[1], parts[2]);
  return std::isfinite(value) ? value : 0;
}

}  // namespace

Color colorOnScale(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (kScaleStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), kScaleStops.size() - 2);
  const auto mix = [&](std::uint8_t Color::*channel) {
    return static_cast<std::uint8_t>(std::lround(
        std::lerp(kScaleStops[stop].*channel, kScaleStops[stop + 1].*channel, place - stop)));
  };
  return {mix(&Color::r), mix(&Color::g), mix(&Color::b)};
}

ColorScale fitScale(const std::string& attribute, std::span<const Particles> frames) {
  std::vector<double> some;
  for (const Particles& particles : frames) {
    const ParticleAttribute* own = attributeOf(particles, attribute);
    const std::size_t count = own != nullptr ? particles.positions.size() : 0;
    for (std::size_t i = 0; i < count; i += count / 65536 | 1) some.push_back(shownValue(*own, i));
  }
  if (some.empty()) return {attribute};
  std::ranges::sort(some);
  const double low = some[some.size() / 100];
  const double high = some[some.size() - 1 - some.size() / 100];
  if (low == high) return {attribute, some.front(), some.back()};
  const double step = (high - low) / 100;
  return {attribute, tidy(low, step), tidy(high, step)};
}

Particles colored(Particles particles, const ColorScale& scale) {
  const ParticleAttribute* attribute = attributeOf(particles, scale.attribute);
  if (attribute == nullptr) return particles;
  struct Arrays {
    std::shared_ptr<const void> others;
    std::vector<Color> colors;
  };
  const auto arrays = std::make_shared<Arrays>(
      Arrays{particles.owner, std::vector<Color>(particles.positions.size())});
  const double span = scale.high - scale.low;
  parallelRanges(arrays->colors.size(), 4096, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      arrays->colors[i] =
          colorOnScale(span != 0 ? (shownValue(*attribute, i) - scale.low) / span : 0.5);
    }
  });
  particles.colors = arrays->colors;
  particles.owner = arrays;
  return particles;
}

}  // namespace metamarch::viewer
