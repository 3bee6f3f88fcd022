#include "tests/mesher/reference_field.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {

namespace {

/// A crude test, to save time in large scenes.
bool isOutOfReach(const Element& element, const Vec3& point) {
  const Vec3& extent = element.extent;
  const double reach = (element.radius + extent[0] + extent[1] + extent[2]) *
                       std::max({element.scale[0], element.scale[1], element.scale[2]});
  const auto gap = [&](int i) {
    return std::abs(point[i] - element.position[i]) - std::abs(element.motion.amplitude[i]);
  };
  return std::max({gap(0), gap(1), gap(2)}) > reach;
}

}  // namespace

double referenceTerm(const Element& element, Falloff falloff, const Vec3& point, double time) {
  Vec3 local = point - element.position;
  const Motion& motion = element.motion;
  for (int i = 0; i < 3; ++i) {
    if (motion.amplitude[i] == 0) continue;
    local[i] -= motion.amplitude[i] *
                std::sin(2 * std::numbers::pi * motion.frequency[i] * time + motion.phase[i]);
  }
  const auto [x, y, z, w] = element.rotation;
  const Vec3 axis{-x, -y, -z};
  local = local + cross(axis, cross(axis, local) + local * w) * (2 / (dot(axis, axis) + w * w));
  for (int i = 0; i < 3; ++i) {
    local[i] = std::max(std::abs(local[i] / element.scale[i]) - element.extent[i], 0.0);
  }
  const double ratio = dot(local, local) / (element.radius * element.radius);
  if (falloff == Falloff::kInverseSquare) return element.strength / std::max(ratio, 1e-6);
  return ratio < 1 ? element.strength * (1 - ratio) * (1 - ratio) * (1 - ratio) : 0;
}

double referenceField(const Scene& scene, const Vec3& point, double time) {
  double sum = 0;
  for (const Element& element : scene.elements) {
    if (scene.falloff == Falloff::kCubic && isOutOfReach(element, point)) continue;
    sum += referenceTerm(element, scene.falloff, point, time);
  }
  return sum;
}

Deviation deviationOf(const Mesh& mesh, const Scene& scene, const MeshOptions& options) {
  const Grid grid = gridOf(scene, options);
  const double cell = grid.transform[0][0];
  const auto field = [&](const Vec3& at) { return referenceField(scene, at, options.time); };
  Deviation deviation;
  double count = 0;
  const std::size_t stride = mesh.positions.size() / 5000 + 1;
  for (std::size_t i = 0; i < mesh.positions.size(); i += stride) {
    const Vec3 point = mesh.origin + widen(mesh.positions[i]);
    bool cap = false;
    Vec3 gradient{};
    for (int axis = 0; axis < 3; ++axis) {
      const double index = (point[axis] - grid.transform[axis][3]) / cell;
      cap = cap || index < -1e-3 || index > grid.dims[axis] - 1 + 1e-3;
      Vec3 step{};
      step[axis] = 1e-3 * cell;
      gradient[axis] = (field(point + step) - field(point - step)) / 2e-3;
    }
    if (cap) continue;
    const double cells =
        std::abs(field(point) - options.level.value_or(scene.threshold)) / length(gradient);
    const Vec3 outward = gradient * (options.inside == Inside::kAbove ? -1 : 1);
    const Vec3 normal = widen(mesh.normals[i]);
    deviation.mean_cells += cells;
    deviation.max_cells = std::max(deviation.max_cells, cells);
    deviation.mean_radians += std::atan2(length(cross(outward, normal)), dot(outward, normal));
    ++count;
  }
  deviation.mean_cells /= count;
  deviation.mean_radians /= count;
  return deviation;
}

testing::AssertionResult hasVertexOnEachCrossedEdge(const Mesh& mesh, const Scene& scene,
                                                    const MeshOptions& options) {
  const Grid grid = gridOf(scene, options);
  const Affine& map = grid.transform;
  const double level = options.level.value_or(scene.threshold);
  int near_ties = 0;
  const Volume inside = makeVolume<std::uint8_t>(SampleType::kUint8, grid.dims, [&](auto... index) {
    const Vec3 point = Vec3{map[0][3], map[1][3], map[2][3]} + Vec3{1.0 * index...} * map[0][0];
    const double value = referenceField(scene, point, options.time);
    near_ties += std::abs(value - level) < 1e-5 * std::abs(level) ? 1 : 0;
    return options.inside == Inside::kAbove ? value >= level : value <= level;
  });
  Mesh expected;
  Mesher({.backend = Backend::kCpu}).mesh(inside, {.level = 0.5, .open = options.open}, expected);

  // A sample within rounding of the level may fall either way, which changes up to six edges.
  const auto difference = std::abs(std::ssize(mesh.positions) - std::ssize(expected.positions));
  if (!expected.positions.empty() && difference <= 6 * near_ties &&
      (near_ties > 0 || mesh.triangles == expected.triangles)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << mesh.positions.size() << " vertices, and dense sampling gives "
         << expected.positions.size() << " or other triangles";
}

Scene randomScene(unsigned seed, int count, Falloff falloff, bool shaped) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(random);
  };
  const auto vector = [&](double low, double high) {
    return Vec3{between(low, high), between(low, high), between(low, high)};
  };
  const double size = falloff == Falloff::kCubic ? 1.2 / std::cbrt(count) : 0.6 / std::sqrt(count);
  Scene scene{.falloff = falloff, .bounds = Box{{-1, -0.9, -1}, {1, 0.8, 0.9}}};
  for (int i = 0; i < count; ++i) {
    Element element{.position = vector(-1, 1),
                    .radius = size * between(0.6, 1.2),
                    .strength = between(1, 2) * (i % 5 == 4 ? -1 : 1)};
    element.motion = {vector(0, 0.2), vector(0, 1), vector(0, 6)};
    if (shaped) {
      element.rotation = {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)};
      element.scale = vector(0.6, 1.4);
      for (int axis = 0; axis < i % 4; ++axis) element.extent[axis] = size * between(0.1, 0.5);
    }
    scene.elements.push_back(element);
  }
  return scene;
}

}  // namespace metamarch::test
