#include "app/common/empty_surface.hpp"

#include <algorithm>

#include "app/common/geometry.hpp"
#include "app/common/histogram.hpp"
#include "app/common/particle_choices.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

std::string explain(const Volume& volume, const MeshOptions& options) {
  const std::optional<ValueRange> range = rangeOf(volume);
  if (!range) return "the volume has no finite values";
  return "the level is " + showNumber(options.level.value_or(0), 9) +
         ", and the values range from " + showNumber(range->min, 9) + " to " +
         showNumber(range->max, 9) +
         (range->min < range->max ? "; choose a level between those (--iso)" : "");
}

/// The field's extremes are looked for at the elements' centres and the grid's corners.
std::string explain(const Scene& scene, const MeshOptions& options) {
  if (scene.elements.empty()) return "the scene has no elements";
  const std::array corners = cornersOf(gridOf(scene, options));
  std::vector<Vec3> points(corners.begin(), corners.end());
  constexpr std::size_t kMostCentres = 256;
  const std::size_t step = scene.elements.size() / kMostCentres + 1;
  for (std::size_t e = 0; e < scene.elements.size(); e += step) {
    points.push_back(centreAt(scene.elements[e], options.time));
  }
  const auto [min, max] = std::ranges::minmax(sampleField(scene, points, options.time));
  const double level = options.level.value_or(scene.threshold);
  return "the level is " + showNumber(level) + ", and the field's values range from about " +
         showNumber(min, 3) + " to " + showNumber(max, 3) +
         (level > min && level < max ? "; the surface is out of bounds, or needs more samples"
                                     : "; choose a level between those (--iso)");
}

std::string explain(const Particles& particles, const MeshOptions& options) {
  if (particles.positions.empty()) return "there are no particles";
  return "the level is " + showNumber(options.level.value_or(Scene().threshold)) +
         ", and a lone particle's values range from 0 to 1; the radius is " +
         showNumber(typicalRadius(particles), 3) + " and a cell is " +
         showNumber(gridOf(particles, options).transform[0][0], 3) +
         "; lower the level (--iso), or raise the radius or the samples (--radius, --samples)";
}

}  // namespace

std::string explainEmptySurface(const Source& source, const MeshOptions& options) {
  return "the surface is empty: " +
         std::visit([&](const auto& kind) { return explain(kind, options); }, source);
}

}  // namespace metamarch
