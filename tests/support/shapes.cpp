#include "tests/support/shapes.hpp"

#include <cmath>
#include <numbers>

#include "metamarch/mesher.hpp"

namespace metamarch::test {

Mesh spindle(std::uint32_t sides) {
  Mesh mesh;
  mesh.positions = {{0, 0, 1}, {0, 0, -1}};
  for (std::uint32_t i = 0; i < sides; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * i / sides;
    mesh.positions.push_back({std::cos(angle), std::sin(angle), 0});
    mesh.triangles.push_back({0, 2 + i, 2 + (i + 1) % sides});
    mesh.triangles.push_back({1, 2 + (i + 1) % sides, 2 + i});
  }
  return mesh;
}

void addPart(Mesh& mesh, float x, float size) {
  const auto base = static_cast<std::uint32_t>(mesh.positions.size());
  const Mesh part = spindle(4);
  for (const Vec3f& p : part.positions)
    mesh.positions.push_back({x + size * p[0], size * p[1], size * p[2]});
  for (const Triangle& t : part.triangles)
    mesh.triangles.push_back({base + t[0], base + t[1], base + t[2]});
}

Mesh meshOf(int size, const std::function<float(float, float, float)>& field, bool open) {
  std::vector<float> samples;
  for (int n = 0; n < size * size * size; ++n) {
    const auto place = [&](int index) { return 2.0F * (index % size) / (size - 1) - 1; };
    samples.push_back(field(place(n), place(n / size), place(n / size / size)));
  }
  Mesh mesh;
  Mesher({.backend = Backend::kCpu})
      .mesh(Volume{.data = samples.data(), .dims = {size, size, size}}, {.level = 0, .open = open},
            mesh);
  return mesh;
}

float waves(float x, float y, float z) {
  return std::sin(7 * x) * std::cos(7 * y) + std::sin(7 * y) * std::cos(7 * z) + std::sin(7 * z);
}

}  // namespace metamarch::test
