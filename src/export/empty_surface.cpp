#include "export/empty_surface.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "choose/particles.hpp"
#include "plan/extent.hpp"
#include "plan/volume_view.hpp"

namespace metamarch {
namespace {

Warning explain(const Volume& whole, const MeshOptions& options) {
  if (options.labels) {
    return {options.labels->only_listed ? "no voxel has one of the listed labels"
                                        : "every voxel is background",
            {{Parameter::kLabels}}};
  }
  const std::string level = "the level is " + showNumber(options.level.value_or(0), 9);
  if (whole.memory != Memory::kHost) return {level, {{Parameter::kLevel}}};
  const std::optional<ValueRange> range =
      rangeOf(options.bounds ? cropToBox(whole, *options.bounds) : whole);
  if (!range) return {"the volume has no finite values"};
  const std::string facts = level + ", and the values range from " + showNumber(range->min, 9) +
                            " to " + showNumber(range->max, 9);
  if (range->min == range->max) return facts;
  return {facts + "; choose a level between those", {{Parameter::kLevel}}};
}

/// The field's extremes are looked for at the elements' centres and the grid's corners.
Warning explain(const Scene& scene, const MeshOptions& options) {
  if (scene.elements.empty()) return {"the scene has no elements"};
  if (scene.kind == SceneKind::kSolids) {
    if (isEmpty(extentOfSolids(scene.elements))) {
      return {"no solid is added, or none meets what it is intersected with"};
    }
    return {"the solids are all cut away, out of bounds, or thinner than a cell",
            {{Parameter::kSamples}}};
  }
  const Box box = boundsOf(gridOf(scene, options));
  std::vector<Vec3> points{box.min, box.max};
  constexpr std::size_t kMostCentres = 256;
  const std::size_t step = scene.elements.size() / kMostCentres + 1;
  for (std::size_t e = 0; e < scene.elements.size(); e += step) {
    points.push_back(positionAt(scene.elements[e], options.time));
  }
  const auto [min, max] = std::ranges::minmax(sampleField(scene, points, options.time));
  const double level = options.level.value_or(scene.threshold);
  const std::string facts = "the level is " + showNumber(level) +
                            ", and the field's values range from about " + showNumber(min, 3) +
                            " to " + showNumber(max, 3);
  if (level > min && level < max)
    return facts + "; the surface is out of bounds, or needs more samples";
  return {facts + "; choose a level between those", {{Parameter::kLevel}}};
}

Warning explain(const Particles& particles, const MeshOptions& options) {
  if (particles.positions.empty()) return {"there are no particles"};
  const Parameter grid = options.cell ? Parameter::kCell : Parameter::kSamples;
  if (options.surface != ParticleSurface::kBlobs) {
    return {"no particle is large enough to hold a sample; raise the radius or use a finer grid",
            {{Parameter::kRadius}, {grid}}};
  }
  std::string facts = "the level is " + showNumber(options.level.value_or(Scene().threshold)) +
                      ", and a lone particle's values range from 0 to 1";
  if (particles.memory == Memory::kHost) {
    facts += "; the radius is " + showNumber(typicalRadius(particles), 3) + " and a cell is " +
             showNumber(gridOf(particles, options).transform[0][0], 3);
  }
  return {facts + "; lower the level, raise the radius or use a finer grid",
          {{Parameter::kLevel}, {Parameter::kRadius}, {grid}}};
}

}  // namespace

Warning explainEmptySurface(const Source& source, const MeshOptions& options) {
  Warning warning = std::visit([&](const auto& kind) { return explain(kind, options); }, source);
  warning.text.insert(
      0, options.bounds ? "the surface is empty within the bounds: " : "the surface is empty: ");
  if (options.bounds) warning.remedies.push_back({Parameter::kBounds});
  return warning;
}

}  // namespace metamarch
