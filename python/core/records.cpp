#include "python/core/records.hpp"

#include "base/label.hpp"
#include "python/core/arrays.hpp"
#include "python/core/words.hpp"

namespace metamarch::python {
namespace {

nb::tuple toTuple(const Part& part) {
  const auto [red, green, blue, alpha] = part.color;
  return nb::make_tuple(nb::int_(nb::str(toString(part.label).c_str())), part.layer,
                        toText(part.name), nb::make_tuple(red, green, blue), part.vertices,
                        part.triangles);
}

Part toPart(nb::handle tuple) {
  const auto [red, green, blue] = nb::cast<std::array<std::uint8_t, 3>>(tuple[3]);
  return {toLabel(nb::str(nb::handle(tuple[0])).c_str()).value_or(Label{}),
          nb::cast<int>(tuple[1]),
          nb::cast<std::string>(tuple[2]),
          {red, green, blue},
          nb::cast<std::size_t>(tuple[4]),
          nb::cast<std::size_t>(tuple[5])};
}

template <class Item>
std::vector<Item> copyOf(nb::handle array) {
  if (array.is_none()) return {};
  const auto dense = nb::cast<DenseArray>(array);
  if (dense.device_type() != nb::device::cpu::value) throw nb::type_error("expected a host array");
  const std::span<const Item> items = itemsOf<Item>(dense);
  return {items.begin(), items.end()};
}

}  // namespace

void describeIn(nb::dict& record, const Vec3& origin, const std::vector<Part>& parts, bool quads) {
  if (origin != Vec3{}) record["origin"] = origin;
  if (quads) record["quads"] = true;
  if (parts.empty()) return;
  nb::list list;
  for (const Part& part : parts) list.append(toTuple(part));
  record["parts"] = list;
}

nb::dict toRecord(Mesh mesh) {
  nb::dict record;
  record["vertices"] = toNumpy<float>(std::move(mesh.positions));
  record["faces"] = toNumpy<std::int32_t>(std::move(mesh.triangles));
  if (!mesh.normals.empty()) record["normals"] = toNumpy<float>(std::move(mesh.normals));
  if (!mesh.colors.empty()) record["colors"] = toNumpy<std::uint8_t>(std::move(mesh.colors));
  if (!mesh.edges.empty()) record["edges"] = toNumpy<std::int16_t>(std::move(mesh.edges));
  nb::dict attributes;
  for (auto& [name, components, values] : mesh.attributes)
    attributes[toText(name)] = toNumpy<float>(std::move(values), components);
  record["attributes"] = attributes;
  describeIn(record, mesh.origin, mesh.parts, mesh.quads);
  return record;
}

Mesh toMesh(const nb::dict& record) {
  const auto item = [&](const char* key) { return record.get(key, nb::none()); };
  Mesh mesh{.positions = copyOf<Vec3f>(item("vertices")),
            .normals = copyOf<Vec3f>(item("normals")),
            .colors = copyOf<Color>(item("colors")),
            .triangles = copyOf<Triangle>(item("faces")),
            .edges = copyOf<GridEdge>(item("edges")),
            .quads = static_cast<bool>(nb::bool_(item("quads")))};
  if (record.contains("origin")) mesh.origin = nb::cast<Vec3>(record["origin"]);
  for (const auto [name, values] : nb::cast<nb::dict>(record["attributes"])) {
    const int components = nb::cast<int>(values.attr("ndim")) == 1 ? 1 : 3;
    mesh.attributes.push_back({nb::cast<std::string>(name), components, copyOf<float>(values)});
  }
  for (const nb::handle part : record.get("parts", nb::tuple())) mesh.parts.push_back(toPart(part));
  return mesh;
}

}  // namespace metamarch::python
