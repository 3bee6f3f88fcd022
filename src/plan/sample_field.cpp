#include <algorithm>
#include <vector>

#include "core/entry_list.hpp"
#include "core/scalar_solids.hpp"
#include "metamarch/source.hpp"
#include "plan/extent.hpp"
#include "plan/validate.hpp"
#include "plan/write_tape.hpp"

namespace metamarch {
namespace {

void sampleMetaballs(const Scene& scene, std::span<const Vec3> points, double time,
                     std::span<float> values) {
  constexpr Box kEverywhere{{-1e30, -1e30, -1e30}, {1e30, 1e30, 1e30}};
  std::vector<Element> storage;
  std::vector<Shape> images;
  visitFalloff<Shape>(scene.falloff, [&]<class Field>(Field) {
    for (const Element& element : plainMetaballs(scene.elements, time, storage)) {
      // Measuring from the element keeps the detail of one that is far from zero.
      freeze({&element, 1}, time, {element.position, 1, kEverywhere}, images);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const scalar::Triple point =
            scalar::spread(toFloat(difference(points[i], element.position)));
        for (const Shape& image : images)
          values[i] = scalar::addTerm<Field>(image, point, values[i]);
      }
    }
  });
}

void sampleSolids(const Scene& scene, std::span<const Vec3> points, double time,
                  std::span<float> values) {
  // A tape is in cells, so it gets those of a likely grid.
  const Box box = extentOfSolids(scene.elements);
  const double side = std::ranges::max(difference(box.max, box.min));
  const SampleFrame frame = !isEmpty(box) && std::isnormal(side)
                                ? SampleFrame{scaled(sum(box.min, box.max), 0.5), side / 1024, {}}
                                : SampleFrame{{}, 1, {}};
  std::vector<Step> steps;
  writeTape(scene.elements, frame, {.time = time, .growth = 0}, steps);
  const std::vector<Entry> entries = entriesOf(steps);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 point = scaled(difference(points[i], frame.zero), 1 / frame.cell);
    EntryList list(entries, false);
    const scalar::ShadingAt<false> at{{scalar::spread(toFloat(point))}};
    values[i] = steps.empty()
                    ? std::numeric_limits<float>::infinity()
                    : static_cast<float>(scalar::fold(steps.data(), list, at).value * frame.cell);
  }
}

}  // namespace

std::vector<float> sampleField(const Scene& scene, std::span<const Vec3> points, double time) {
  validate(scene);
  std::vector<float> values(points.size());
  const auto sample = scene.kind == SceneKind::kSolids ? sampleSolids : sampleMetaballs;
  sample(scene, points, loopedTime(scene, time), values);
  return values;
}

}  // namespace metamarch
