#include "choose/signed_field.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/matrix.hpp"
#include "choose/volume_texture.hpp"
#include "choose/volume_values.hpp"

namespace metamarch {
namespace {

/// A sample that is not on the border, and its six neighbours.
struct Star {
  Vec3 place;
  double value;
  Vec3 before;
  Vec3 after;

  Vec3 slope() const { return scaled(difference(after, before), 0.5); }

  Vec3 bend() const {
    return difference(difference(after, {value, value, value}),
                      difference({value, value, value}, before));
  }

  bool isKnown() const { return std::isfinite(length(slope())); }
};

/// An even selection of those whose own value is finite.
std::vector<Star> takeStars(const Volume& volume) {
  const auto [nx, ny, nz] = volume.dims;
  if (std::min({nx, ny, nz}) < 3) return {};
  const Volume inner = crop(volume, {1, 1, 1}, {nx - 2, ny - 2, nz - 2});
  const Strides strides = stridesOf(inner);
  const std::size_t step = samplingStep(inner, 1 << 16);
  std::vector<Star> stars((sampleCount(inner) + step - 1) / step);
  parallelFor(stars.size(), [&](std::size_t i) {
    const std::array<int, 3> place = placeOf(inner, i * step);
    const std::ptrdiff_t offset = offsetOf(inner, place);
    const auto at = [&](std::ptrdiff_t by) {
      return static_cast<double>(exactValue(inner, offset + by));
    };
    stars[i].value = at(0);
    for (int axis = 0; axis < 3; ++axis) {
      stars[i].place[axis] = place[axis];
      stars[i].before[axis] = at(-strides[axis]);
      stars[i].after[axis] = at(strides[axis]);
    }
  });
  std::erase_if(stars, [](const Star& star) { return !std::isfinite(star.value); });
  return stars;
}

bool isMuchUnknown(const Volume& volume) {
  const std::size_t step = samplingStep(volume, 1 << 12);
  std::size_t unknown = 0;
  for (std::size_t i = 0; i < sampleCount(volume); i += step)
    unknown += std::isnan(valueAt(volume, i));
  return 100 * unknown * step > sampleCount(volume);
}

/// The quantile of measure(star).
template <class Measure>
double quantileOf(const std::vector<Star>& stars, double share, const Measure& measure) {
  std::vector<double> values(stars.size());
  std::ranges::transform(stars, values.begin(), measure);
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * (std::ssize(values) - 1.0));
  std::ranges::nth_element(values, at);
  return *at;
}

/// From 1, where the values rise straight away from the stars' middle, to -1 where they fall.
double outwardness(const std::vector<Star>& stars) {
  Vec3 middle{};
  for (const Star& star : stars) {
    for (int axis = 0; axis < 3; ++axis) middle[axis] += star.place[axis] / std::ssize(stars);
  }
  double flux = 0;
  double most = 0;
  for (const Star& star : stars) {
    const Vec3 away = difference(star.place, middle);
    flux += dot(star.slope(), away);
    most += length(star.slope()) * length(away);
  }
  return flux / most;
}

}  // namespace

bool isOrbital(const Volume& volume, double level) {
  std::vector<Star> stars = takeStars(volume);
  std::erase_if(stars, [](const Star& star) { return !star.isKnown(); });
  if (stars.empty()) return false;
  const auto size = [](const Star& star) { return std::abs(star.value); };
  const double typical = quantileOf(stars, 0.5, size);
  if (typical > level / 4 || noiseOf(volume) > level / 16) return false;

  std::erase_if(stars, [&](const Star& star) { return size(star) < level; });
  if (stars.empty()) return false;
  std::array<double, 2> weights{};  // For each sign, the squares: an electron's probability.
  for (const Star& star : stars) weights[star.value > 0] += std::pow(star.value / level, 2);
  // A density map has weak negative ripples, and may be masked to zero round them.
  const bool balanced =
      std::ranges::min(weights) > (typical == 0 ? 0.15 : 0.02) * std::ranges::max(weights);
  const bool smooth = quantileOf(stars, 0.5, [&](const Star& star) {
                        return length(star.bend()) / size(star);
                      }) < 1;
  // A distance field that is 0 where it is unknown drops there from its largest values.
  const auto on_edge = [](const Star& star) {
    return std::ranges::count(star.before, 0) + std::ranges::count(star.after, 0) > 0;
  };
  const bool fades = typical != 0 || 5 * std::ranges::count_if(stars, on_edge) < std::ssize(stars);
  return balanced && smooth && fades;
}

std::optional<Inside> sideOfBand(const Volume& volume) {
  if (!holdsFloats(volume) || !isMuchUnknown(volume)) return std::nullopt;
  const std::vector<Star> stars = takeStars(volume);
  if (stars.empty()) return std::nullopt;
  const auto [lowest, highest] = std::ranges::minmax(stars, {}, &Star::value);
  if (lowest.value >= 0 || highest.value <= 0) return std::nullopt;
  std::vector<Star> rim;      // Beside what is unknown.
  std::vector<Star> sloping;  // Neither that, nor truncated.
  for (const Star& star : stars) {
    if (!star.isKnown()) {
      rim.push_back(star);
    } else if (star.value > lowest.value && star.value < highest.value && star.slope() != Vec3{}) {
      sloping.push_back(star);
    }
  }
  const auto size = [](const Star& star) { return std::abs(star.value); };
  if (rim.empty() || sloping.empty()) return std::nullopt;
  const auto roughness = [](const Star& star) {
    return length(star.bend()) / length(star.slope());
  };
  if (quantileOf(sloping, 0.5, roughness) > 0.8) return std::nullopt;

  // A true distance has one slope everywhere. Fused depth maps and a network's output do not, but
  // what is known of them ends well away from zero, unlike a field that was cut to some outline.
  const Vec3 spacing = spacingOf(volume.transform);
  const auto steepness = [&](const Star& star) {
    const Vec3 slope = star.slope();
    return length(Vec3{slope[0] / spacing[0], slope[1] / spacing[1], slope[2] / spacing[2]});
  };
  const bool even =
      quantileOf(sloping, 0.75, steepness) < 1.3 * quantileOf(sloping, 0.25, steepness);
  if (!even && quantileOf(rim, 0.25, size) < quantileOf(sloping, 0.5, size)) return std::nullopt;

  // Distances are negative inside, but a network's occupancy is positive there. A room that was
  // scanned from within is too, yet its free space is known throughout.
  const bool enclosed = quantileOf(rim, 0.85, [](const Star& star) { return star.value; }) > 0;
  return enclosed && outwardness(sloping) < -0.3 ? Inside::kAbove : Inside::kBelow;
}

}  // namespace metamarch
