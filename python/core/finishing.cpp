// What can be done with a mesh once it is made. Each function works on a copy of a record.
#include "metamarch/export.hpp"
#include "python/core/picture.hpp"
#include "python/core/records.hpp"
#include "python/core/words.hpp"

namespace metamarch::python {
namespace {

nb::dict toDict(const MeshMeasures& measures) {
  nb::dict found;
  found["area"] = measures.area;
  found["volume"] = measures.volume;
  found["closed"] = measures.closed;
  return found;
}

nb::dict measureRecord(const nb::dict& record) {
  const Mesh mesh = toMesh(record);
  return toDict(interruptibly(
      [&](const Progress& progress) { return measureMesh(mesh, MeshFormat::kPly, progress); }));
}

nb::tuple simplifyRecord(const nb::dict& record, std::optional<double> share,
                         std::optional<std::size_t> triangles, std::optional<double> max_error) {
  Mesh mesh = toMesh(record);
  const SimplifyResult result = interruptibly([&](const Progress& progress) {
    return simplifyMeshTo(mesh, {share, triangles, max_error}, progress);
  });
  return nb::make_tuple(toRecord(std::move(mesh)), result.max_error);
}

nb::dict dropShells(const nb::dict& record, bool inner, double small) {
  Mesh mesh = toMesh(record);
  interruptibly([&](const Progress& progress) {
    if (inner) dropInnerShells(mesh, progress);
    if (small != 0) dropSmallParts(mesh, small, progress);
  });
  return toRecord(std::move(mesh));
}

struct Interrupter : ExportListener {
  explicit Interrupter(const Progress& to) : check(to) {}
  void progress(ExportStage, double share) override { check(share); }
  const Progress& check;
};

/// `how` has each of Mesh.save's keywords.
nb::dict saveRecord(const nb::dict& record, const nb::bytes& path, const nb::dict& how) {
  using Length = std::optional<double>;
  ExportOptions options{.drop_inner = nb::cast<bool>(how["drop_inner"]),
                        .drop_small = nb::cast<double>(how["drop_small"]),
                        .z_up = nb::cast<bool>(how["z_up"]),
                        .size_mm = nb::cast<Length>(how["size_mm"]),
                        .simplify = {nb::cast<Length>(how["simplify"]),
                                     nb::cast<std::optional<std::size_t>>(how["triangles"]),
                                     nb::cast<Length>(how["max_error"])},
                        .height_mm = nb::cast<Length>(how["height_mm"]),
                        .quads = nb::cast<bool>(how["quads"]),
                        .one_object = nb::cast<bool>(how["one_object"]),
                        .units = nb::cast<std::string>(record.get("units", nb::str("")))};
  for (const nb::handle input : record.get("inputs", nb::tuple()))
    options.inputs.emplace_back(nb::cast<nb::bytes>(input).c_str());
  Provenance provenance{.scene = nb::cast<bool>(record.get("scene", nb::bool_(false)))};
  if (record.contains("affine")) provenance.grid.transform = nb::cast<Affine>(record["affine"]);
  Mesh mesh = toMesh(record);
  const std::filesystem::path file = path.c_str();
  const ExportResult result = interruptibly([&](const Progress& progress) {
    Interrupter listener(progress);
    return exportMesh(std::move(mesh), provenance, file, options, &listener);
  });
  nb::dict report = toDict(result.measures);
  report["vertices"] = result.vertices;
  report["triangles"] = result.triangles;
  report["dropped_parts"] = result.dropped_parts;
  if (result.max_error) report["max_error"] = *result.max_error;
  report["warnings"] = toTexts(result.warnings);
  return report;
}

nb::bytes pictureOfRecord(const nb::dict& record, bool y_up) {
  const Mesh mesh = toMesh(record);
  const std::string png = interruptibly([&](const Progress& progress) {
    return drawPng(mesh, y_up ? UpAxis::kY : UpAxis::kZ, progress);
  });
  return nb::bytes(png.data(), png.size());
}

}  // namespace

void bindFinishing(nb::module_& module) {
  module.def("measure", measureRecord);
  module.def("simplify", simplifyRecord, nb::arg("record"), nb::arg("share").none(),
             nb::arg("triangles").none(), nb::arg("max_error").none());
  module.def("drop", dropShells);
  module.def("save", saveRecord);
  module.def("picture", pictureOfRecord);
}

}  // namespace metamarch::python
