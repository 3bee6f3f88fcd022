#include "app/viewer/model/subject.hpp"

#include <algorithm>

#include "app/common/particle_choices.hpp"
#include "app/common/volume_values.hpp"
#include "app/viewer/model/shapes.hpp"

namespace metamarch::viewer {
namespace {

constexpr int kCoarseSamples = 40;
constexpr int kCoarseVolumeSamples = 96;
constexpr std::size_t kMostElementsToMesh = 2000;  ///< Since this runs for each step of a drag.

/// On one thread, since more would queue behind a fine mesh.
Box meshedBox(const Source& source, const MeshOptions& options) {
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
  Box box = sweptBox(scene);
  if (box == kNoBox) return scene.bounds.value_or(Box{{-1, -1, -1}, {1, 1, 1}});
  if (scene.elements.size() > kMostElementsToMesh) return box;
  options.samples = kCoarseSamples;
  options.time = 0;
  const Box meshed = meshedBox(source, options);
  if (!moves(scene) && meshed != kNoBox) return meshed;
  include(box, meshed);
  return box;
}

Box particleBox(const Particles& particles) {
  double radius = particles.radii.empty() ? particles.radius : 0;
  for (float own : particles.radii) radius = std::max<double>(radius, own);
  const Box centres = boxOfCentres(particles);
  const Box box{toVec3(toGlm(centres.min) - radius), toVec3(toGlm(centres.max) + radius)};
  return radius > 0 && std::isfinite(radiusOf(box)) ? box : kUnitBox;
}

/// Meshes only every so many samples along each axis.
Box volumeBox(const Volume& volume, const MeshOptions& options) {
  Volume coarse = volume;
  glm::vec<3, std::size_t> stride;
  for (int axis = 0; axis < 3; ++axis) {
    stride[axis] = (volume.dims[axis] - 1) / kCoarseVolumeSamples + 1;
    coarse.dims[axis] = (volume.dims[axis] - 1) / stride[axis] + 1;
    for (auto& row : coarse.transform) row[axis] *= stride[axis];
  }
  Box box = kNoBox;
  visitSamples(volume, [&]<class Sample>(std::span<const Sample> samples) {
    const glm::vec<3, std::size_t> dims(volume.dims[0], volume.dims[1], volume.dims[2]);
    std::vector<Sample> kept;
    kept.reserve(sampleCount(coarse));
    for (std::size_t z = 0; z < dims.z; z += stride.z) {
      for (std::size_t y = 0; y < dims.y; y += stride.y) {
        const Sample* row = &samples[(z * dims.y + y) * dims.x];
        for (std::size_t x = 0; x < dims.x; x += stride.x) kept.push_back(row[x]);
      }
    }
    coarse.data = kept.data();
    box = meshedBox(coarse, options);
  });
  return box == kNoBox ? boxOf({volume.dims, volume.transform}) : box;
}

}  // namespace

Box subjectOf(const Source& source, const MeshOptions& options) {
  if (std::holds_alternative<Scene>(source)) return sceneBox(source, options);
  if (const auto* particles = std::get_if<Particles>(&source)) return particleBox(*particles);
  return volumeBox(std::get<Volume>(source), options);
}

}  // namespace metamarch::viewer
