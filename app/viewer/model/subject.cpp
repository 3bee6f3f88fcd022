#include "app/viewer/model/subject.hpp"

#include <algorithm>
#include <climits>

#include "app/viewer/model/shapes.hpp"
#include "metamarch/choose.hpp"

namespace metamarch::viewer {
namespace {

constexpr int kCoarseSamples = 40;
constexpr int kCoarseVolumeSamples = 96;
constexpr int kCoarseLabelSamples = 48;            ///< Labels may fill the volume with walls.
constexpr std::size_t kMostElementsToMesh = 2000;  ///< Since this runs for each step of a drag.

/// On one thread, since more would queue behind a fine mesh.
Box meshedBox(const Source& source, MeshOptions options) {
  options.normals = false;
  options.method = Method::kCubes;
  options.smooth = 0;
  Mesh mesh;
  Mesher({.backend = Backend::kCpu, .threads = 1}).mesh(source, options, mesh);
  Box box = kNoBox;
  for (const Vec3f& p : mesh.positions)
    include(box, toGlm(mesh.origin) + glm::dvec3(p[0], p[1], p[2]));
  return box;
}

/// The box of the solid elements' lone surfaces, through their whole motion.
Box sweptBox(const Scene& scene) {
  Box box = kNoBox;
  for (const Element& element : scene.elements) {
    if (element.hidden || element.strength <= 0) continue;
    for (const glm::dvec3& image : mirrorImages(element)) {
      for (double end : {-1.0, 1.0}) {
        const Box at_end = boxAround(
            scene, element, toGlm(element.position) + end * toGlm(element.motion.amplitude));
        include(box, image * toGlm(at_end.min));
        include(box, image * toGlm(at_end.max));
      }
    }
  }
  return box;
}

Box sceneBox(const Source& source, MeshOptions options) {
  const Scene& scene = std::get<Scene>(source);
  if (!isPlainList(scene)) return boundsOf(gridOf(source, options));
  Box box = sweptBox(scene);
  if (box == kNoBox) return scene.bounds.value_or(Box{{-1, -1, -1}, {1, 1, 1}});
  if (scene.elements.size() > kMostElementsToMesh) return box;
  options.samples = kCoarseSamples;
  options.cell.reset();
  options.time = 0;
  const Box meshed = meshedBox(source, options);
  if (!moves(scene) && meshed != kNoBox) return meshed;
  include(box, meshed);
  return box;
}

Box particleBox(const Particles& particles, const std::optional<Box>& bounds) {
  double radius = particles.radii.empty() ? particles.radius : 0;
  for (float own : particles.radii) radius = std::max<double>(radius, own);
  radius *= particles.radius_scale;
  const Box centres = boxOfCentres(particles);
  const Box box{toVec3(toGlm(centres.min) - radius), toVec3(toGlm(centres.max) + radius)};
  if (bounds) return hasVolume(overlapOf(box, *bounds)) ? overlapOf(box, *bounds) : *bounds;
  return radius > 0 && std::isfinite(radiusOf(box)) ? box : kUnitBox;
}

/// Meshes only every so many samples along each axis.
Box volumeBox(const Volume& volume, const MeshOptions& options) {
  const Grid grid = gridOf(volume, options);
  const int samples = options.labels ? kCoarseLabelSamples : kCoarseVolumeSamples;
  Volume coarse = volume;
  Strides& strides = coarse.strides.emplace(stridesOf(volume));
  for (int axis = 0; axis < 3; ++axis) {
    const std::ptrdiff_t longest = INT_MAX / std::max<std::ptrdiff_t>(std::abs(strides[axis]), 1);
    const int step = std::min<std::ptrdiff_t>((grid.dims[axis] - 1) / samples + 1, longest);
    coarse.dims[axis] = (volume.dims[axis] - 1) / step + 1;
    strides[axis] *= step;
    for (auto& row : coarse.transform) row[axis] *= step;
  }
  // A band of known samples may be thinner than the step.
  MeshOptions capped = options;
  capped.unknown = Unknown::kOutside;
  const Box box = meshedBox(coarse, capped);
  return box == kNoBox ? boundsOf(grid) : box;
}

}  // namespace

Box subjectOf(const Source& source, const MeshOptions& options) {
  if (std::holds_alternative<Scene>(source)) return sceneBox(source, options);
  if (const auto* particles = std::get_if<Particles>(&source))
    return particleBox(*particles, options.bounds);
  return volumeBox(std::get<Volume>(source), options);
}

}  // namespace metamarch::viewer
