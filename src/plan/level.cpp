#include "plan/level.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/sample_type.hpp"

namespace metamarch {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Level levelFrom(double value, double low, double high) {
  return {value,
          low,
          high,
          static_cast<float>(value),
          static_cast<float>(low),
          static_cast<float>(high)};
}

Level halfLine(double level, Inside inside) {
  return inside == Inside::kAbove ? levelFrom(level, level, kInfinity)
                                  : levelFrom(level, -kInfinity, level);
}

/// The integers of a type whose scaled values are inside.
template <class Sample>
Level integerLevel(const Volume& volume, double level, double stored, Inside inside) {
  const double least = std::numeric_limits<Sample>::min();
  const double most = std::numeric_limits<Sample>::max();
  const bool upward = storedSide(volume, inside) == Inside::kAbove;

  // Dividing by the scale may have rounded across an integer, so the nearest one is tried by value.
  const Level values = halfLine(level, inside);
  double limit = std::round(stored);
  const double value = limit * volume.value_scale + volume.value_offset;
  if (value < values.low || value > values.high) limit += upward ? 1 : -1;

  const double low = upward ? std::max(limit, least) : least;
  const double high = upward ? most : std::min(limit, most);
  return low <= high ? levelFrom(stored, low, high) : levelFrom(stored, 1, 0);
}

}  // namespace

Level fieldLevel(double level, Inside inside) {
  return halfLine(static_cast<float>(level), inside);
}

Inside storedSide(const Volume& volume, Inside inside) {
  return (inside == Inside::kAbove) == (volume.value_scale > 0) ? Inside::kAbove : Inside::kBelow;
}

Level volumeLevel(const Volume& volume, double level, Inside inside) {
  const double stored = (level - volume.value_offset) / volume.value_scale;
  return visitSampleType(volume.type, [&]<class Sample>(Sample) {
    if constexpr (std::is_integral_v<Sample>) {
      return integerLevel<Sample>(volume, level, stored, inside);
    } else {
      return halfLine(static_cast<ValueOf<Sample>>(stored), storedSide(volume, inside));
    }
  });
}

}  // namespace metamarch
