#include <vector>

#include "base/matrix.hpp"
#include "core/scalar.hpp"
#include "metamarch/source.hpp"
#include "plan/scene_elements.hpp"
#include "plan/validate.hpp"

namespace metamarch {

std::vector<float> sampleField(const Scene& scene, std::span<const Vec3> points, double time) {
  validate(scene);
  std::vector<float> values(points.size());
  constexpr Box kEverywhere{{-1e30, -1e30, -1e30}, {1e30, 1e30, 1e30}};
  std::vector<Shape> images;
  visitFalloff<Shape>(scene.falloff, [&]<class Field>(Field) {
    for (const Element& element : scene.elements) {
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
  return values;
}

}  // namespace metamarch
