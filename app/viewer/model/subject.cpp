#include "app/viewer/model/subject.hpp"

#include <algorithm>
#include <climits>

#include "app/viewer/model/shapes.hpp"
#include "io/units.hpp"
#include "metamarch/choose.hpp"
#include "plan/fit_solids.hpp"
#include "plan/scene_elements.hpp"

namespace metamarch::viewer {
namespace {

constexpr int kCoarseSamples = 40;
constexpr int kCoarseVolumeSamples = 96;
constexpr int kCoarseLabelSamples = 48;            ///< Labels may fill the volume with walls.
constexpr std::size_t kMostElementsToMesh = 2000;  ///< Since this runs for each step of a drag.
constexpr std::size_t kMostSolidsToFollow = 200;
constexpr int kTimeSteps = 24;
constexpr double kSwingSeconds = 20;
constexpr double kEmptyBedMm = 80;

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

/// The box of the solid metaballs' lone surfaces, through their whole swing.
Box sweptBox(const Scene& scene, std::span<const Element> metaballs) {
  Box box = kNoBox;
  for (const Element& ball : metaballs) {
    if (ball.strength <= 0) continue;
    glm::dmat4 at_rest = ownFrame(ball, 0);
    at_rest[3] = {toGlm(ball.position), 1};
    const Box own = boxOf(scene, ball, at_rest, 0);
    const glm::dvec3 swing = glm::abs(toGlm(ball.motion.amplitude));
    forEachImage(ball, [&](const Vec3& signs) {
      include(box, toGlm(signs) * (toGlm(own.min) - swing));
      include(box, toGlm(signs) * (toGlm(own.max) + swing));
    });
  }
  return box;
}

/// Unites the boxes for even steps of time through the loop, or else until the last key.
Box throughTime(const Scene& scene, const std::function<Box(double)>& box_at) {
  double end = 0;
  forEachElement(scene, [&](const Path&, const Element& element) {
    if (element.motion != Motion{}) end = std::max(end, kSwingSeconds);
    if (!element.keys.empty()) end = std::max(end, element.keys.back().time);
    return true;
  });
  const int steps = moves(scene) ? kTimeSteps : 0;
  Box box = kNoBox;
  for (int step = 0; step <= steps; ++step)
    include(box, box_at(scene.duration.value_or(end) * step / kTimeSteps));
  return box;
}

Box metaballBox(const Scene& scene) {
  if (isPlainList(scene)) return sweptBox(scene, scene.elements);
  std::vector<Element> storage;
  return throughTime(scene, [&](double time) {
    return sweptBox(scene, plainMetaballs(scene.elements, time, storage));
  });
}

bool turns(const Scene& scene) {
  bool found = false;
  forEachElement(scene, [&](const Path&, const Element& element) {
    for (const Keyframe& key : element.keys) found |= key.rotation != element.keys[0].rotation;
    return !found;
  });
  return found;
}

/// Without the hundredth that a grid keeps spare, so that the solids stand on the ground.
Box solidsBox(const Scene& scene, double level) {
  const Box fitted = fitSolids(scene, level);
  if (!hasVolume(fitted) || !std::isfinite(radiusOf(fitted))) {
    const double side = kEmptyBedMm / millimetresIn(scene.units).value_or(kEmptyBedMm / 2);
    return scene.bounds.value_or(Box{{-side / 2, 0, -side / 2}, {side / 2, side, side / 2}});
  }
  const double spare = std::ranges::max(difference(fitted.max, fitted.min)) / 102;
  Box box{toVec3(toGlm(fitted.min) + spare), toVec3(toGlm(fitted.max) - spare)};
  // The grid is generous to what turns.
  if (turns(scene) && countElements(scene) <= kMostSolidsToFollow) {
    const Element all{.shape = ShapeKind::kGroup, .elements = scene.elements};
    box = overlapOf(box, throughTime(scene, [&](double time) {
                      return boxOf(scene, all, glm::dmat4(1), time);
                    }));
  }
  const Box shown = overlapOf(box, scene.bounds.value_or(box));
  return hasVolume(shown) ? shown : scene.bounds.value_or(fitted);
}

Box sceneBox(const Source& source, MeshOptions options) {
  const Scene& scene = std::get<Scene>(source);
  if (scene.kind == SceneKind::kSolids) return solidsBox(scene, options.level.value_or(0));
  Box box = metaballBox(scene);
  if (box == kNoBox) return scene.bounds.value_or(Box{{-1, -1, -1}, {1, 1, 1}});
  if (countElements(scene) > kMostElementsToMesh) return box;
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
    return particleBox(*particles, options.bounds ? options.bounds : particles->bounds);
  return volumeBox(std::get<Volume>(source), options);
}

}  // namespace metamarch::viewer
