#include "sheet/part_names.hpp"

#include <algorithm>
#include <cmath>

namespace metamarch {

Color colorOf(const Segment& segment) {
  if (segment.color) return *segment.color;
  // Each label turns the hue on by the golden angle, so near numbers get far colours. Multiplying
  // by 2^64 over the golden ratio does that exactly, for labels of any size.
  const std::uint64_t number =
      (segment.label.negative ? ~segment.label.magnitude : segment.label.magnitude - 1) +
      101 * static_cast<std::uint64_t>(segment.layer);
  const double hue = static_cast<double>(number * 0x9E3779B97F4A7C15) * 0x1p-64 + 0.04;
  // Labels that are 8 or 13 apart have much the same hue, so they differ in shade.
  constexpr std::array<std::array<double, 2>, 3> kShades{{{0.93, 0.52}, {0.78, 0.6}, {0.88, 0.34}}};
  const double value = kShades[number % 3][0];
  const double saturation = kShades[number % 3][1];
  const auto channel = [&](double peak) {
    const double away = 6 * std::abs(std::remainder(hue - peak, 1.0));
    return static_cast<std::uint8_t>(
        std::lround(255 * value * (1 - saturation * std::clamp(away - 1, 0.0, 1.0))));
  };
  return {channel(0), channel(1.0 / 3), channel(2.0 / 3)};
}

namespace sheet {

PartNames::PartNames(const Labels& labels, int layer, const LabelCode& code)
    : layer_(layer), background_(code.background()) {
  for (const Segment& segment : labels.segments) {
    const auto [magnitude, negative] = segment.label;
    const bool representable = magnitude <= (negative ? background_ : ~background_);
    if (segment.layer != layer || !representable) continue;
    segments_.emplace(negative ? background_ - magnitude : background_ + magnitude, &segment);
  }
}

std::vector<LabelKey> PartNames::keys() const {
  std::vector<LabelKey> keys;
  keys.reserve(segments_.size());
  for (const auto& [key, segment] : segments_) keys.push_back(key);
  return keys;
}

Part PartNames::partOf(LabelKey key) const {
  const bool negative = key < background_;
  const Label label{negative ? background_ - key : key - background_, negative};
  const auto found = segments_.find(key);
  const Segment segment = found != segments_.end() ? *found->second : Segment{label, layer_};
  return {label, layer_, segment.name, colorOf(segment)};
}

Part partOfSign(bool negative) {
  if (negative) return {{1, true}, 0, "negative", {229, 96, 77}};
  return {{1, false}, 0, "positive", {72, 132, 226}};
}

}  // namespace sheet
}  // namespace metamarch
