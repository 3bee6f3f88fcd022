#include "plan/scene_elements.hpp"

#include <algorithm>
#include <cmath>

#include "core/color.hpp"
#include "plan/extent.hpp"

namespace metamarch {
namespace {

constexpr double kHugeOffset = 1e30;

/// `centre` is in samples. The offset comes from the rounded scale, so the centre stays where it
/// is.
void place(const Element& element, const Vec3& centre, const Vec3&, const SampleFrame& frame,
           Ball& ball) {
  ball.scale =
      boundedFloat(frame.cell / (element.radius * std::abs(element.scale[0])), kHugeFactor);
  ball.scale = std::max(ball.scale, 1 / kHugeFactor);
  ball.offset = boundedFloats(scaled(centre, -ball.scale), kHugeOffset);
}

/// The core is trimmed to the grid, which leaves the field there as it is. Otherwise the distance
/// to the face of a vast floor would be the difference of two huge floats.
void place(const Element& element, const Vec3& centre, const Vec3& signs, const SampleFrame& frame,
           Shape& shape) {
  const Matrix to_element = transposed(matrixOf(element.rotation));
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
    const Float3 rounded = shape.rows[i] = boundedFloats(row, kHugeFactor);
    extent[i] = (to - from) / 2;
    offset[i] = at_middle - (from + to) / 2 - dot({rounded.x, rounded.y, rounded.z}, middle);
  }
  shape.offset = boundedFloats(offset, kHugeOffset);
  shape.extent = boundedFloats(extent, kHugeOffset);
  shape.reach_min = boundedFloats(difference(centre, reach), kHugeOffset);
  shape.reach_max = boundedFloats(difference(centre, scaled(reach, -1)), kHugeOffset);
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

bool isPlainMetaball(const Element& element) {
  return element.keys.empty() && element.shape == ShapeKind::kMetaball;
}

void addPlain(std::span<const Element> elements, double time, const Similarity& to_world,
              std::optional<Color> color, std::vector<Element>& out) {
  for (const Element& element : elements) {
    Pose pose = poseAt(element, time);
    if (!pose.color) pose.color = color;
    forEachCopy(element, [&](const Similarity& copy) {
      const Similarity outer = to_world * copy;
      if (element.shape == ShapeKind::kGroup) {
        return addPlain(element.elements, time, outer * Similarity::of(pose), pose.color, out);
      }
      // A metaball is the same when turned through its centre, which undoes a mirror.
      Matrix turn = product(outer.turn, matrixOf(pose.rotation));
      if (determinant(turn) < 0) {
        for (Vec3& row : turn) row = scaled(row, -1);
      }
      out.push_back({.position = outer(pose.position),
                     .radius = element.radius,
                     .strength = element.strength,
                     .extent = element.extent,
                     .rotation = quaternionOf(turn),
                     .scale = scaled(pose.scale, outer.scale),
                     .color = pose.color});
    });
  }
}

}  // namespace

float boundedFloat(double value, double limit) {
  return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -limit, limit));
}

Float3 boundedFloats(const Vec3& values, double limit) {
  return {boundedFloat(values[0], limit), boundedFloat(values[1], limit),
          boundedFloat(values[2], limit)};
}

bool hasColors(std::span<const Element> elements) {
  const auto colored = [](const auto& item) { return item.color.has_value(); };
  return std::ranges::any_of(elements, [&](const Element& element) {
    return !element.hidden && (colored(element) || std::ranges::any_of(element.keys, colored) ||
                               hasColors(element.elements));
  });
}

std::span<const Element> plainMetaballs(std::span<const Element> elements, double time,
                                        std::vector<Element>& storage) {
  if (std::ranges::all_of(elements, isPlainMetaball)) return elements;
  storage.clear();
  addPlain(elements, time, {}, std::nullopt, storage);
  return storage;
}

bool isAllBalls(std::span<const Element> elements) {
  return std::ranges::all_of(elements, [](const Element& element) {
    const Vec3& scale = element.scale;
    return element.hidden ||
           (element.extent == Vec3{} && scale[0] == scale[1] && scale[0] == scale[2]);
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
