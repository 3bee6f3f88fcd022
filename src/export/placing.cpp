#include "export/placing.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/failure.hpp"
#include "io/text.hpp"
#include "io/units.hpp"
#include "mesh/geometry.hpp"

namespace metamarch {
namespace {

void standOnZ(Mesh& mesh) {
  const auto turn = [](auto& v) { v = {v[0], 0 - v[2], v[1]}; };  // Leaves no -0.
  std::ranges::for_each(mesh.positions, turn);
  std::ranges::for_each(mesh.normals, turn);
  turn(mesh.origin);
  for (auto& [name, components, values] : mesh.attributes) {
    for (std::size_t i = 0; components == 3 && i < values.size(); i += 3) {
      values[i + 2] = std::exchange(values[i + 1], 0 - values[i + 2]);
    }
  }
}

/// Brings `centre` to zero, and scales about it.
void scaleAbout(Mesh& mesh, const Vec3& centre, double factor) {
  parallelFor(mesh.positions.size(), [&](std::size_t i) {
    Vec3f& position = mesh.positions[i];
    for (int k = 0; k < 3; ++k)
      position[k] = static_cast<float>((position[k] - centre[k]) * factor);
  });
}

double longestSide(const Mesh& mesh) {
  const Box box = boxOf(mesh.positions);
  return std::ranges::max(difference(box.max, box.min));
}

/// Zero, unless the mesh is further from there than it is long.
Vec3 middleIfFar(const Mesh& mesh) {
  const Box box = boxOf(mesh.positions);
  const double gap = std::max(std::ranges::max(box.min), -std::ranges::min(box.max));
  return gap > longestSide(mesh) ? scaled(sum(box.min, box.max), 0.5) : Vec3{};
}

void standOnBed(Mesh& mesh, int up, double height) {
  const Box box = boxOf(mesh.positions);
  if (box.max[up] == box.min[up]) io::fail("the surface is flat, so it has no height to scale");
  Vec3 foot{};
  for (int k = 0; k < 3; ++k) foot[k] = k == up ? box.min[k] : (box.min[k] + box.max[k]) / 2;
  scaleAbout(mesh, foot, height / (box.max[up] - box.min[up]));
}

/// `unit_mm` is the length of the file's own unit.
void convertUnits(Mesh& mesh, const std::string& unit, double unit_mm,
                  std::vector<Warning>& warnings) {
  const std::optional<double> factor = millimetresIn(unit);
  if (!factor) {
    warnings.emplace_back("took the unknown unit " + io::quote(unit) +
                          (unit_mm == 1 ? " for millimetres" : " for metres"));
    return;
  }
  // Nobody wants a molecule at its true size, so molecular programs write a unit for an ångström.
  if (factor == millimetresIn("angstrom")) return;
  scaleAbout(mesh, {}, *factor / unit_mm);
  mesh.origin = scaled(mesh.origin, *factor / unit_mm);
  if (const double size = longestSide(mesh) * unit_mm; size < 1) {
    warnings.emplace_back("at its true size it is only " + showNumber(size, 3) +
                          " mm long; to print it or see it, give it a size or a height");
  }
}

}  // namespace

void placeMesh(Mesh& mesh, MeshFormat format, const ExportOptions& options,
               std::vector<Warning>& warnings) {
  const bool for_slicer = format == MeshFormat::kStl || format == MeshFormat::k3mf;
  const bool y_up = options.up == UpAxis::kY;
  const bool turned = options.z_up || (options.height_mm && for_slicer && y_up);
  if (turned) standOnZ(mesh);
  // A print has no place in the world, so one that is far from zero is brought there.
  if (options.height_mm || options.size_mm) mesh.origin = {};
  if (mesh.positions.empty()) return;

  const double unit_mm = format == MeshFormat::kGlb ? 1000 : 1;
  if (options.height_mm) {
    standOnBed(mesh, y_up && !turned ? 1 : 2, *options.height_mm / unit_mm);
  } else if (options.size_mm) {
    scaleAbout(mesh, middleIfFar(mesh), *options.size_mm / unit_mm / longestSide(mesh));
  } else if ((for_slicer || format == MeshFormat::kGlb) && !options.units.empty()) {
    convertUnits(mesh, options.units, unit_mm, warnings);
  }
}

}  // namespace metamarch
