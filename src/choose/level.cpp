// No one rule suits masks, scans, density maps and distance fields, so the values' distribution
// first says which this is. All of it is written for an inside that is above the level.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/text.hpp"
#include "choose/volume_texture.hpp"
#include "choose/volume_values.hpp"
#include "metamarch/choose.hpp"

namespace metamarch {
namespace {

using Sorted = std::span<const double>;

constexpr std::size_t kMostLabels = 16;  ///< So few values are labels, however they are laid out.

/// Evenly spread finite values, times `sign`, in order.
std::vector<double> takeSample(const Volume& volume, double sign) {
  const std::size_t step = samplingStep(volume);
  std::vector<double> values((sampleCount(volume) + step - 1) / step);
  parallelFor(values.size(), [&](std::size_t i) { values[i] = sign * valueAt(volume, i * step); });
  std::erase_if(values, [](double value) { return !(std::abs(value) < 1e60); });
  std::ranges::sort(values);
  return values;
}

/// A short number in the gap below `value`, which must be above the lowest.
double levelBelow(Sorted values, double value) {
  const double low = *(std::ranges::lower_bound(values, value) - 1);
  const double middle = std::midpoint(low, value);
  const double slack = std::max((value - low) / 16, std::abs(middle) / 1000);
  for (int digits = 3; digits < 17; ++digits) {
    const double level = roundToDigits(middle, digits);
    const bool on_a_value = std::ranges::binary_search(values, level);
    if (std::abs(level - middle) <= std::min(slack, (values.back() - values.front()) / 500) &&
        !on_a_value) {
      return level;
    }
  }
  return value;
}

double quantile(Sorted values, double share) {
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

double shareFrom(Sorted values, double level) {
  return static_cast<double>(values.end() - std::ranges::lower_bound(values, level)) /
         static_cast<double>(values.size());
}

std::size_t countDistinct(Sorted values) {
  std::size_t distinct = !values.empty();
  for (std::size_t i = 1; i < values.size(); ++i) distinct += values[i] != values[i - 1];
  return distinct;
}

double commonestOf(Sorted values) {
  Sorted longest;
  for (auto at = values.begin(); at != values.end();) {
    const Sorted run(at, std::upper_bound(at, values.end(), *at));
    if (run.size() > longest.size()) longest = run;
    at += std::ssize(run);
  }
  return longest.front();
}

/// Leaves out a constant that stands for "no data", like -9999 or netCDF's 9.97e36. The usual low
/// ones are -999 and below, and the high ones 1e20 and above. Either lies far beyond the range of
/// the rest.
Sorted withoutFill(Sorted values) {
  const auto dwarfs = [](double gap, Sorted rest, double times) {
    return gap > times * (rest.back() - rest.front()) && countDistinct(rest) > kMostLabels;
  };
  const Sorted upper(std::ranges::upper_bound(values, values.front()), values.end());
  if (values.front() <= -999 && dwarfs(upper.front() - values.front(), upper, 100)) return upper;
  const Sorted lower(values.begin(), std::ranges::lower_bound(values, values.back()));
  return values.back() >= 1e19 && dwarfs(values.back() - lower.back(), lower, 1e6) ? lower : values;
}

/// Leaves out a few wild values, and a constant far below the rest, as CT has outside its circle.
/// Air is -1000 and scanners stop at -1024, so what lies well below that is padding. One value in
/// 10,000 covers hot pixels, and is too few to be an object that matters.
Sorted withoutOutliers(Sorted values) {
  const std::size_t wild = values.size() / 10000;
  Sorted kept = values.subspan(wild, values.size() - 2 * wild);
  if (kept.front() == kept.back()) return values;
  const Sorted rest(std::ranges::upper_bound(kept, kept.front()), kept.end());
  const bool padded = kept.front() < -1024 && rest.front() < 0 &&
                      rest.front() - kept.front() > (rest.back() - rest.front()) / 8;
  return padded && rest.front() < rest.back() ? rest : kept;
}

struct Distribution {
  double mean = 0;
  double deviation = 0;
  double kurtosis = 0;    ///< 3 for noise, and more for a small object on a background.
  double split = 0;       ///< The lowest value of the upper class, by Otsu (1979).
  double separation = 0;  ///< The share of the variance that lies between the two classes.
};

Distribution describe(Sorted values) {
  const auto count = static_cast<double>(values.size());
  Distribution result{.mean = std::reduce(values.begin(), values.end()) / count,
                      .split = values.back()};
  double squares = 0;
  for (const double value : values) squares += (value - result.mean) * (value - result.mean);
  result.deviation = std::sqrt(squares / count);
  double below = 0;
  double sum_below = 0;
  for (std::size_t i = 0; i < values.size(); ++i, ++below) {
    const double z = (values[i] - result.mean) / result.deviation;
    result.kurtosis += z * z * z * z / count;
    if (i > 0 && values[i] > values[i - 1]) {
      const double separation = sum_below * sum_below / (below * (count - below));
      if (separation > result.separation) {
        result.separation = separation;
        result.split = values[i];
      }
    }
    sum_below += z;
  }
  return result;
}

/// A mask, or labels on a background.
std::optional<double> levelOfLabels(const Volume& volume, Sorted values, double sign) {
  const Sorted rest(std::ranges::upper_bound(values, values.front()), values.end());
  const std::size_t distinct = countDistinct(values);
  const bool is_signed = values.front() < 0 && values.back() > 0;
  const bool labelled =
      distinct <= kMostLabels
          ? !is_signed || distinct == 2
          : values.front() == 0 && isPatchwork(volume, 0, sign * commonestOf(rest));
  return labelled ? std::optional(levelBelow(values, rest.front())) : std::nullopt;
}

/// Half way up an object so small that the distribution is all the background's white noise. 99% of
/// such noise lies within 5.2 deviations, so within 7 there is nothing else. No pair of its samples
/// comes near 10 deviations, even in a billion.
std::optional<double> levelOfSpeck(const Volume& volume, Sorted values, double sign) {
  const double median = quantile(values, 0.5);
  const double noise = noiseOf(volume);
  if (quantile(values, 0.995) - quantile(values, 0.005) > 7 * noise) return std::nullopt;
  const double height = sharedPeak(volume, sign) - median;
  if (!(noise > 0 && height > 10 * noise)) return std::nullopt;
  const int digits = 3 + static_cast<int>(std::log10(1 + std::abs(median) / height));
  return roundToDigits(median + height / 2, digits);
}

/// A network's output lies from 0 to 1 and is mostly sure: it piles up at 0, and again at 1. A
/// density that is scaled to 1 only thins out towards it.
bool isProbability(Sorted values) {
  const auto between = [&](double low, double high) {
    return shareFrom(values, low) - shareFrom(values, high);
  };
  return values.front() >= 0 && values.back() <= 1.001 &&
         between(0, 0.1) > 2 * between(0.45, 0.55) && between(0.9, 2) > 2 * between(0.45, 0.55);
}

/// An energy grid climbs without bound inside each atom, so its mean and its deviation say nothing.
/// Its pores are where it is negative, or else its lower half. No measured quantity spans as much:
/// the sharpest electron density is within 10^8 of its upper values.
std::optional<Choice<double>> levelOfEnergy(Sorted values) {
  const double median = quantile(values, 0.5);
  const double usual = std::max(std::abs(values.front()), std::abs(quantile(values, 0.25)));
  if (!(values.back() > 1e9 && values.back() > 1e6 * usual && median > values.front()))
    return std::nullopt;
  if (values.front() < 0) return Choice<double>{0, Reason::kSignChange};
  return Choice<double>{levelBelow(values, median), Reason::kHistogram};
}

/// In a block of tissue with no air round it, as in an angiogram, the first split only parts the
/// dark from the rest, and its surface is the block's. What stands out above that is then the
/// object.
std::optional<double> levelWithinBlock(const Volume& volume, Sorted values, double level) {
  // A head or a chest leaves most of the border to air. Past 99.5%, chooseInside takes the other
  // side.
  const double border = borderShareFrom(volume, level);
  if (border < 0.4 || border > 0.995) return std::nullopt;
  const Sorted upper(std::ranges::lower_bound(values, level), values.end());
  if (upper.size() < 2 || upper.front() == upper.back()) return std::nullopt;
  const Distribution d = describe(upper);
  // Noise alone has a kurtosis of 3. An object is a long tail, and a small part of the block.
  if (d.kurtosis < 8 || shareFrom(upper, d.split) > 0.15) return std::nullopt;
  return levelBelow(values, d.split);
}

/// Otsu's split explains 0.64 of the variance of noise and 0.75 of that of a ramp, so under 0.8
/// there are no two classes. A map crowds round zero and has longer tails than noise, whose
/// kurtosis is 3; two deviations is where crystallographers draw it. A distance field passes
/// through zero without crowding: noise has a fifth of its values within a quarter of a deviation,
/// and a map over 0.3.
Choice<double> levelOfSample(Sorted all, bool real_valued, bool below) {
  const bool is_signed = all.front() < 0 && all.back() > 0;
  const Sorted values = withoutOutliers(all);
  const Distribution d = describe(values);
  const double median = quantile(values, 0.5);
  if (real_valued && is_signed && (below || d.separation < 0.8)) {
    const double near_zero =
        shareFrom(values, -d.deviation / 4) - shareFrom(values, d.deviation / 4);
    const bool peaks_at_zero = std::abs(median) < 0.5 * d.deviation && d.kurtosis > 3.5;
    const double two_sigma = std::min(d.mean + 2 * d.deviation, values.back() / 2);
    if (peaks_at_zero && two_sigma > 0) return {roundToDigits(two_sigma, 2), Reason::kAboveNoise};
    if (below || near_zero < 0.3) return {0, Reason::kSignChange};
  }
  // An electron density is so sharp at the nuclei that Otsu's split would show only them, with
  // under 0.5% of the samples. A molecule's usual box has about 3% within its bonds' surface.
  const bool spiky = d.separation < 0.8 && shareFrom(values, d.split) < 0.005;
  const double upper = quantile(values, 0.97);
  if (spiky && upper > median) return {levelBelow(values, upper), Reason::kHighestValues};
  return {levelBelow(values, d.split), Reason::kHistogram};
}

/// The level times `sign`.
Choice<double> signedLevel(const Volume& volume, double sign) {
  const std::vector<double> values = takeSample(volume, sign);
  if (!values.empty() && values.front() < values.back()) {
    if (const auto level = levelOfLabels(volume, values, sign)) return {*level, Reason::kLabels};
    const Sorted data = withoutFill(values);
    if (const auto level = levelOfSpeck(volume, data, sign)) return {*level, Reason::kSpeck};
    // These two are known by the values as they are, whichever side is inside.
    std::vector<double> own(data.begin(), data.end());
    if (sign < 0) std::ranges::transform(data, own.rbegin(), std::negate());
    if (isProbability(own)) return {sign * 0.5, Reason::kProbability};
    if (const auto choice = levelOfEnergy(own)) return {sign * choice->value, choice->reason};
    const Choice<double> choice = levelOfSample(data, holdsFloats(volume), sign < 0);
    const bool splits = sign > 0 && choice.reason == Reason::kHistogram;
    const auto within =
        splits ? levelWithinBlock(volume, withoutOutliers(data), choice.value) : std::nullopt;
    return within ? Choice<double>{*within, Reason::kBrightStructure} : choice;
  }
  // The sample may have missed a tiny object. A constant volume is solid if it is positive.
  const ValueRange range = rangeOf(volume).value_or(ValueRange{});
  if (range.min < range.max) return {sign * std::midpoint(range.min, range.max), Reason::kMidRange};
  return {range.max != 0 ? sign * range.max / 2 : 0.5, Reason::kMidRange};
}

/// A positive level, for the values on both sides of zero.
Choice<double> levelOfBoth(const Volume& volume) {
  const Choice<double> above = signedLevel(volume, 1);
  if (above.reason == Reason::kAboveNoise) return above;
  std::vector<double> sizes = takeSample(volume, 1);
  for (double& size : sizes) size = std::abs(size);
  std::ranges::sort(sizes);
  if (!sizes.empty() && sizes.front() < sizes.back()) return levelOfSample(sizes, false, false);
  const ValueRange range = rangeOf(volume).value_or(ValueRange{});
  const double largest = std::max(-range.min, range.max);
  return {largest > 0 ? largest / 2 : 0.5, Reason::kMidRange};
}

/// A few samples usually settle it, which saves a pass that takes longer than meshing.
bool hasValueBelow(const Volume& volume, double level) {
  const std::size_t step = samplingStep(volume, 1 << 12);
  for (std::size_t i = 0; i < sampleCount(volume); i += step) {
    if (const double value = valueAt(volume, i); std::isfinite(value) && value < level) return true;
  }
  return rangeOf(volume).value_or(ValueRange{level, level}).min < level;
}

}  // namespace

Choice<double> chooseLevel(const Volume& volume, Inside inside) {
  requireOnHost(volume);
  const double sign = inside == Inside::kBelow ? -1 : 1;
  const auto [level, reason] =
      inside == Inside::kBoth ? levelOfBoth(volume) : signedLevel(volume, sign);
  MappedFile::checkHolderOf(volume.data);
  return {sign * level + 0.0, reason};  // Adding zero turns -0 into 0.
}

std::optional<Choice<Inside>> chooseInside(const Volume& volume, double level) {
  requireOnHost(volume);
  // A few strays may reach the border, but a solid that covers all of it is nobody's object.
  const bool surrounded = borderShareFrom(volume, level) > 0.995 && hasValueBelow(volume, level);
  if (!surrounded) return std::nullopt;
  return Choice<Inside>{Inside::kBelow, Reason::kSurrounded};
}

}  // namespace metamarch
