// The 3D Manufacturing Format (core specification 1.3): a zip archive of XML.
//
// Slicers ignore its materials when they choose filaments, and each family has its own way instead:
//
//                       A body's filament                A triangle's filament
//   PrusaSlicer         Metadata/Slic3r_PE_model.config  slic3rpe:mmu_segmentation
//   Bambu Studio, Orca  Metadata/model_settings.config   paint_color
//
// A file has both. Parts are objects, which one more object assembles. PrusaSlicer takes assemblies
// apart, and its own form, one mesh with a range of triangles for each body, no other slicer reads.
#include <string>

#include "base/progress.hpp"
#include "io/write/filaments.hpp"
#include "io/write/names.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/parts.hpp"

namespace metamarch::io {
namespace {

constexpr const char* kXml = R"(<?xml version="1.0" encoding="UTF-8"?>)"
                             "\n";
constexpr const char* kContentTypes =
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="config" ContentType="application/xml"/>
</Types>
)";
constexpr const char* kRelationships =
    R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="model"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
)";
constexpr const char* kModelStart =
    R"(<model unit="millimeter" xml:lang="en-US"
 xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
 xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06">
<metadata name="Application">metamarch</metadata>
<resources>
)";

constexpr std::size_t kMaterialsId = 1;
constexpr std::size_t kFirstObjectId = 2;
constexpr std::size_t kVertexBytes = 24 + 3 * kMaxDigits;
constexpr std::size_t kTriangleBytes = 160;

/// ` key="value"`
std::string xmlAttribute(const char* key, std::string_view value) {
  std::string text = std::string(" ") + key + "=\"";
  for (const char letter : value) {
    // clang-format off
    switch (letter) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      case '"': text += "&quot;"; break;
      default: text += letter;
    }
    // clang-format on
  }
  return text + '"';
}

std::string xmlAttribute(const char* key, std::size_t value) {
  return xmlAttribute(key, std::to_string(value));
}

constexpr std::string_view kHexDigits = "0123456789ABCDEF";

std::string hexOf(Color color) {
  std::string text = "#";
  for (const int channel : {color.r, color.g, color.b}) {
    text += {kHexDigits[channel / 16], kHexDigits[channel % 16]};
  }
  return text;
}

/// The slicers' code for a whole triangle in one filament, read from the right. A digit's upper two
/// bits are the extruder, 1 or 2, or else 3 for "add the next digit": 4, 8, 0C, 1C, 2C and so on.
std::string paintOf(std::size_t filament) {
  if (filament < 2) return {kHexDigits[4 * (filament + 1)]};
  return {kHexDigits[filament - 2], 'C'};
}

/// A part, or a whole mesh that has none.
struct Body {
  PartRange range;
  std::string name;
  std::size_t filament = 0;
};

class Package {
 public:
  Package(const Mesh& mesh, bool one_object, std::vector<Color> filaments)
      : mesh_(mesh), filaments_(std::move(filaments)) {
    if (mesh.triangles.empty()) return;
    for (const PartRange& range : partRanges(mesh)) bodies_.push_back({range, "surface"});
    for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
      bodies_[i].name = partTitle(mesh.parts[i]);
      bodies_[i].filament = nearestFilament(filaments_, mesh.parts[i].color);
    }
    assembled_ = bodies_.size() > 1 && !one_object;
  }

  void write(ZipFile& zip, const Progress& progress) const {
    zip.addEntry("[Content_Types].xml", std::string(kXml) + kContentTypes);
    zip.addEntry("_rels/.rels", std::string(kXml) + kRelationships);
    std::size_t most_bytes =
        kVertexBytes * mesh_.positions.size() + kTriangleBytes * mesh_.triangles.size();
    for (const Body& body : bodies_) most_bytes += 4096 + 12 * body.name.size();
    zip.beginEntry("3D/3dmodel.model", most_bytes);
    RecordWriter writer(zip, progress);
    writeModel(writer);
    zip.endEntry();
    if (!mesh_.parts.empty()) zip.addEntry("Metadata/Slic3r_PE_model.config", prusaSettings());
    if (assembled_) zip.addEntry("Metadata/model_settings.config", bambuSettings());
    zip.finish();
  }

 private:
  /// The object that is built.
  std::size_t topId() const { return kFirstObjectId + (assembled_ ? bodies_.size() : 0); }
  std::string topName() const { return bodies_.size() == 1 ? bodies_[0].name : "parts"; }

  void writeModel(RecordWriter& writer) const {
    writer.expect(mesh_.positions.size() + mesh_.triangles.size());
    writer.text(std::string(kXml) + kModelStart + materials());
    if (bodies_.empty()) return writer.text("</resources>\n<build/>\n</model>\n");
    if (assembled_) {
      for (std::size_t i = 0; i < bodies_.size(); ++i) writeObject(i, 1, writer);
      writer.text(assembly());
    } else {
      writeObject(0, bodies_.size(), writer);
    }
    writer.text("</resources>\n<build>\n<item" + xmlAttribute("objectid", topId()) + placement() +
                "/>\n</build>\n</model>\n");
  }

  /// One for each part, or else for each filament.
  std::string materials() const {
    if (filaments_.empty()) return {};
    std::string text = "<basematerials" + xmlAttribute("id", kMaterialsId) + ">\n";
    const auto add = [&](const std::string& name, Color color) {
      text += "<base" + xmlAttribute("name", name) + xmlAttribute("displaycolor", hexOf(color)) +
              "/>\n";
    };
    for (std::size_t i = 0; i < mesh_.parts.size(); ++i) add(bodies_[i].name, mesh_.parts[i].color);
    for (std::size_t i = 0; i < filaments_.size() && mesh_.parts.empty(); ++i) {
      add("Filament " + std::to_string(i + 1), filaments_[i]);
    }
    return text + "</basematerials>\n";
  }

  /// One object, of `count` bodies from number `first`.
  void writeObject(std::size_t first, std::size_t count, RecordWriter& writer) const {
    const PartRange& start = bodies_[first].range;
    const PartRange& last = bodies_[first + count - 1].range;
    const std::string material =
        filaments_.empty() ? "" : xmlAttribute("pid", kMaterialsId) + xmlAttribute("pindex", first);
    writer.text("<object" + xmlAttribute("id", kFirstObjectId + first) + R"( type="model")" +
                xmlAttribute("name", count == 1 ? bodies_[first].name : topName()) + material +
                ">\n<mesh>\n<vertices>\n");
    const std::size_t vertices = last.first_vertex + last.vertices - start.first_vertex;
    writer.records(vertices, kVertexBytes, [&](std::size_t i, char* out) {
      const Vec3f& position = mesh_.positions[start.first_vertex + i];
      out = putNumber(putText(out, R"(<vertex x=")"), position[0]);
      out = putNumber(putText(out, R"(" y=")"), position[1]);
      out = putNumber(putText(out, R"(" z=")"), position[2]);
      return putText(out, "\"/>\n");
    });
    writer.text("</vertices>\n<triangles>\n");
    for (std::size_t i = first; i < first + count; ++i) {
      writeTriangles(bodies_[i], start, endings(i, count > 1), writer);
    }
    writer.text("</triangles>\n</mesh>\n</object>\n");
  }

  /// What follows the corners of a body's triangles: one text for all, or one for each filament.
  std::vector<std::string> endings(std::size_t body, bool shares_object) const {
    const auto painted = [](std::size_t material, std::size_t filament) {
      return '"' + xmlAttribute("pid", kMaterialsId) + xmlAttribute("p1", material) +
             xmlAttribute("paint_color", paintOf(filament));
    };
    // The slicers that see only one body there still get its colours.
    if (shares_object) return {painted(body, bodies_[body].filament) + "/>\n"};
    if (!mesh_.parts.empty() || filaments_.size() < 2) return {"\"/>\n"};
    std::vector<std::string> texts(filaments_.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      texts[i] = painted(i, i) + xmlAttribute("slic3rpe:mmu_segmentation", paintOf(i)) + "/>\n";
    }
    return texts;
  }

  void writeTriangles(const Body& body, const PartRange& object,
                      const std::vector<std::string>& endings, RecordWriter& writer) const {
    writer.records(body.range.triangles, kTriangleBytes, [&](std::size_t i, char* out) {
      const Triangle& triangle = mesh_.triangles[body.range.first_triangle + i];
      const auto [a, b, c] = object.local(triangle);
      out = putNumber(putText(out, R"(<triangle v1=")"), a);
      out = putNumber(putText(out, R"(" v2=")"), b);
      out = putNumber(putText(out, R"(" v3=")"), c);
      return putText(out, endings[endings.size() == 1 ? 0 : filamentOf(triangle)]);
    });
  }

  /// That of two of its corners, or else of the first. A mean could be nearest to none of theirs.
  std::size_t filamentOf(const Triangle& triangle) const {
    const auto of = [&](int i) { return nearestFilament(filaments_, mesh_.colors[triangle[i]]); };
    const std::size_t second = of(1);
    return second == of(2) ? second : of(0);
  }

  std::string assembly() const {
    std::string text = "<object" + xmlAttribute("id", topId()) + R"( type="model")" +
                       xmlAttribute("name", topName()) + ">\n<components>\n";
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      text += "<component" + xmlAttribute("objectid", kFirstObjectId + i) + "/>\n";
    }
    return text + "</components>\n</object>\n";
  }

  /// Slicers read vertices as float32, so a far origin is not added to them.
  std::string placement() const {
    if (mesh_.origin == Vec3{}) return {};
    std::array<char, 4 * kMaxDigits> digits{};
    char* out = digits.data();
    for (const double number : mesh_.origin) out = putNumber(put(out, ' '), number);
    return xmlAttribute("transform", "1 0 0 0 1 0 0 0 1" + std::string(digits.data(), out));
  }

  /// A body's name and filament. PrusaSlicer also needs to be told what `kind` of thing they are
  /// of.
  static std::string settingsOf(const Body& body, const char* kind = nullptr) {
    const std::string start = "<metadata" + (kind != nullptr ? xmlAttribute("type", kind) : "");
    return start + R"( key="name")" + xmlAttribute("value", body.name) + "/>\n" + start +
           R"( key="extruder")" + xmlAttribute("value", body.filament + 1) + "/>\n";
  }

  std::string prusaSettings() const {
    std::string text = std::string(kXml) + "<config>\n";
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      const Body& body = bodies_[i];
      if (assembled_ || i == 0) {
        text += "<object" + xmlAttribute("id", kFirstObjectId + i) + ">\n";
        if (assembled_ || bodies_.size() == 1) text += settingsOf(body, "object");
      }
      const std::size_t first = assembled_ ? 0 : body.range.first_triangle;
      text += "<volume" + xmlAttribute("firstid", first) +
              xmlAttribute("lastid", first + body.range.triangles - 1) + ">\n" +
              settingsOf(body, "volume") + "</volume>\n";
      if (assembled_ || i + 1 == bodies_.size()) text += "</object>\n";
    }
    return text + "</config>\n";
  }

  std::string bambuSettings() const {
    std::string text = std::string(kXml) + "<config>\n<object" + xmlAttribute("id", topId()) +
                       ">\n" + settingsOf({{}, topName()});
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      text += "<part" + xmlAttribute("id", kFirstObjectId + i) + " subtype=\"normal_part\">\n" +
              settingsOf(bodies_[i]) + "</part>\n";
    }
    return text + "</object>\n</config>\n";
  }

  const Mesh& mesh_;
  std::vector<Color> filaments_;
  std::vector<Body> bodies_;
  bool assembled_ = false;  ///< Whether each body is an object.
};

}  // namespace

void write3mf(const Mesh& mesh, bool one_object, OutputFile& file, const Progress& progress) {
  const Package package(mesh, one_object, chooseFilaments(mesh, partOf(progress, 0, 0.1)));
  ZipFile zip(file);
  package.write(zip, partOf(progress, 0.1, 1));
}

}  // namespace metamarch::io
