#include "plan/scene_elements.hpp"

#include <algorithm>
#include <cmath>

#include "core/color.hpp"
#include "plan/pose.hpp"

namespace metamarch {
namespace {

/// Rounds to a float within ±limit, so that absurd sizes cannot make the field NaN.
float bounded(double value, double limit) {
  return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -limit, limit));
}

Float3 bounded(const Vec3& value, double limit) {
  return {bounded(value[0], limit), bounded(value[1], limit), bounded(value[2], limit)};
}

constexpr double kHugeOffset = 1e30;

/// `centre` is in samples. The offset comes from the rounded scale, so the centre stays where it
/// is.
void place(const Element& element, const Vec3& centre, const Vec3&, const SampleFrame& frame,
           Ball& ball) {
  ball.scale = bounded(frame.cell / (element.radius * std::abs(element.scale[0])), kHugeFactor);
  ball.scale = std::max(ball.scale, 1 / kHugeFactor);
  ball.offset = bounded(scaled(centre, -ball.scale), kHugeOffset);
}

/// The core is trimmed to the grid, which leaves the field there as it is. Otherwise the distance
/// to the face of a vast floor would be the difference of two huge floats.
void place(const Element& element, const Vec3& centre, const Vec3& signs, const SampleFrame& frame,
           Shape& shape) {
  const Matrix to_element = transposed(rotationOf(element));
  const Vec3 reach = scaled(halfSizesAt(element, element.radius), 1 / frame.cell);
  const Vec3 half_grid = scaled(difference(frame.samples.max, frame.samples.min), 0.5);
  const Vec3 middle = difference(frame.samples.max, half_grid);
  Vec3 offset{};
  Vec3 extent{};
  for (int i = 0; i < 3; ++i) {
    Vec3 row = scaled(to_element[i], frame.cell / (element.radius * element.scale[i]));
    for (int j = 0; j < 3; ++j) row[j] *= signs[j];
    const double at_middle = dot(row, difference(middle, centre));
    const double spread = dot(absolute(row), half_grid);
    const double core = element.extent[i] / element.radius;
    const double from = std::clamp(at_middle - spread, -core, core);
    const double to = std::clamp(at_middle + spread, -core, core);
    const Float3 rounded = shape.rows[i] = bounded(row, kHugeFactor);
    extent[i] = (to - from) / 2;
    offset[i] = at_middle - (from + to) / 2 - dot({rounded.x, rounded.y, rounded.z}, middle);
  }
  shape.offset = bounded(offset, kHugeOffset);
  shape.extent = bounded(extent, kHugeOffset);
  shape.reach_min = bounded(difference(centre, reach), kHugeOffset);
  shape.reach_max = bounded(difference(centre, scaled(reach, -1)), kHugeOffset);
}

template <class Frozen>
void freezeAll(std::span<const Element> elements, double time, const SampleFrame& frame,
               std::vector<Frozen>& out) {
  out.clear();
  for (const Element& element : elements) {
    const Vec3 position = positionAt(element, time);
    Frozen frozen{};
    frozen.strength = static_cast<float>(element.strength);
    frozen.color = linearColor(element.color.value_or(Color{}));
    forEachImage(element, [&](const Vec3& signs) {
      Vec3 centre{};
      for (int i = 0; i < 3; ++i) {
        centre[i] = (signs[i] * position[i] - frame.zero[i]) / frame.cell;
      }
      place(element, centre, signs, frame, frozen);
      out.push_back(frozen);
    });
  }
}

}  // namespace

bool isAllBalls(const Scene& scene) {
  return std::ranges::all_of(scene.elements, [](const Element& element) {
    const Vec3& scale = element.scale;
    return element.hidden ||
           (element.extent == Vec3{} && scale[0] == scale[1] && scale[0] == scale[2]);
  });
}

bool hasColors(const Scene& scene) {
  return std::ranges::any_of(scene.elements, [](const Element& element) {
    return !element.hidden && element.color.has_value();
  });
}

void freeze(std::span<const Element> elements, double time, const SampleFrame& frame,
            std::vector<Ball>& out) {
  freezeAll(elements, time, frame, out);
}

void freeze(std::span<const Element> elements, double time, const SampleFrame& frame,
            std::vector<Shape>& out) {
  freezeAll(elements, time, frame, out);
}

}  // namespace metamarch
