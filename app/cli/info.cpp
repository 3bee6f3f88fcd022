#include "app/cli/info.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/words.hpp"
#include "base/text.hpp"
#include "io/text.hpp"
#include "metamarch/choose.hpp"
#include "metamarch/input.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {
namespace {

/// Facts, each kept both as a JSON member and as a line for people.
class InfoReport {
 public:
  /// An empty text leaves the line out.
  void add(const std::string& key, const Json& value, const std::string& text) {
    members_[key] = value;
    if (text.empty()) return;
    std::string label = key;
    label.resize(12, ' ');
    text_ += label + printable(text) + '\n';
  }

  void addText(const std::string& key, const std::string& text) {
    add(key, text.empty() ? Json() : Json(text), text);
  }

  void addNumber(const std::string& key, double value) { add(key, value, showNumber(value, 9)); }
  void addCount(const std::string& key, std::size_t count) { add(key, count, showCount(count)); }

  void addBox(const Box& box) {
    add("bbox_min", box.min, show(box.min));
    add("bbox_max", box.max, show(box.max));
  }

  /// Lines for people that follow all the rest.
  void addTable(const std::string& lines) { table_ = lines; }

  static std::string show(const Vec3& v) {
    // Millimetres matter in a survey's coordinates, and float32's noise does not in a molecule's.
    const int digits = std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])}) > 1e4 ? 11 : 6;
    return showNumber(v[0], digits) + ", " + showNumber(v[1], digits) + ", " +
           showNumber(v[2], digits);
  }

  void print(bool json) const {
    if (json) return printJson(members_);
    std::cout << text_ << table_;
  }

 private:
  Json members_ = Json::object();
  std::string text_;
  std::string table_;
};

std::string joined(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

Box boxOfPoints(std::span<const Vec3> points) {
  Box box = points.empty() ? Box{} : Box{points[0], points[0]};
  for (const Vec3& point : points) {
    for (int i = 0; i < 3; ++i) {
      box.min[i] = std::min(box.min[i], point[i]);
      box.max[i] = std::max(box.max[i], point[i]);
    }
  }
  return box;
}

void describe(const Scene& scene, const MeshOptions& options, InfoReport& report) {
  std::vector<Vec3> centres;
  centres.reserve(scene.elements.size());
  for (const Element& element : scene.elements) centres.push_back(element.position);
  report.addCount("count", centres.size());
  report.addBox(boxOfPoints(centres));
  const bool solids = scene.kind == SceneKind::kSolids;
  report.addText("made_of", solids ? "solids" : "metaballs");
  if (!solids) {
    report.addText("falloff", scene.falloff == Falloff::kCubic ? "cubic" : "inverse-square");
  }
  report.addNumber("iso", options.level.value_or(levelOf(scene)));
  if (scene.duration) report.addNumber("duration", *scene.duration);
}

void describe(const Particles& particles, const MeshOptions& options, InfoReport& report) {
  report.addCount("count", particles.positions.size());
  report.addBox(boxOfCentres(particles));
  report.addText("surface", surfaceName(options.surface));
  if (particles.radii.empty()) {
    report.addNumber("radius", particles.radius);
  } else {
    const auto [least, most] = std::ranges::minmax(particles.radii);
    report.add("radius", {}, "each its own, from " + showNumber(least) + " to " + showNumber(most));
  }
  report.add("colored", !particles.colors.empty(), particles.colors.empty() ? "no" : "yes");
  report.addCount("samples", options.cell ? std::ranges::max(gridOf(particles, options).dims)
                                          : options.samples);
  if (options.cell) report.addNumber("cell", *options.cell);
}

void describe(const Volume& volume, const MeshOptions& options, InfoReport& report) {
  const auto [nx, ny, nz] = volume.dims;
  report.add("dims", volume.dims,
             std::to_string(nx) + " x " + std::to_string(ny) + " x " + std::to_string(nz));
  report.addText("dtype", sampleTypeName(volume.type));
  const Affine& m = volume.transform;
  const Vec3 spacing = spacingOf(m);
  report.add("spacing", spacing, InfoReport::show(spacing));
  report.add("affine", m, "");
  report.addBox(boundsOf({volume.dims, m}));
  if (const std::optional<ValueRange> range = rangeOf(volume)) {
    report.add("value_range", std::array{range->min, range->max},
               showNumber(range->min) + " to " + showNumber(range->max));
  } else {
    report.add("value_range", {}, "no value is finite");
  }
  report.addNumber("iso", options.level.value_or(0));
  report.addText("inside", insideName(options.inside));
  report.add("smooth", options.smooth, options.smooth > 0 ? std::to_string(options.smooth) : "");
  const bool skips = options.unknown == Unknown::kSkip;
  report.add("unknown", skips ? "skip" : "outside", skips ? "skip" : "");
}

/// Columns that are as wide as their widest cell, and flush right but for the last.
std::string tableOf(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      table += std::string(2 + std::max(widths[i], row[i].size()) - row[i].size(), ' ') + row[i];
    }
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table;
}

void describeLabels(const Volume& volume, const std::vector<Segment>& segments,
                    InfoReport& report) {
  Json list = Json::array();
  std::vector<std::vector<std::string>> rows{{"label", "voxels", "layer", "colour", "name"}};
  for (const auto& [segment, voxels] : countLabels(volume, segments)) {
    const std::string color = segment.color ? io::showColor(*segment.color) : "";
    list.push_back({{"label", Json::parse(toString(segment.label))},
                    {"name", segment.name.empty() ? Json() : Json(segment.name)},
                    {"voxels", voxels},
                    {"color", color.empty() ? Json() : Json(color)},
                    {"layer", segment.layer}});
    std::string name = printable(segment.name);
    std::ranges::replace(name, '\n', ' ');
    rows.push_back(
        {toString(segment.label), showCount(voxels), std::to_string(segment.layer), color, name});
  }
  report.add("labels", list, showCount(list.size()));
  if (segments.empty()) {
    for (auto& row : rows) row = {row[0], row[1], ""};
  }
  if (!list.empty()) report.addTable(tableOf(rows));
}

void describeInput(const InputArguments& arguments, InfoReport& report) {
  const Input input(arguments.name, arguments.options);
  const LoadedFrame loaded = input.load(arguments.frame);
  printWarnings(warningsOf(input.name(), loaded.warnings, loaded.ignored));
  constexpr std::array kKinds = {"scene", "particles", "volume"};
  report.addText("kind", kKinds[loaded.source.index()]);
  report.addText("format", input.format());
  report.addCount("frames", input.frames());
  std::visit([&](const auto& kind) { describe(kind, loaded.options, report); }, loaded.source);
  if (std::holds_alternative<Scene>(loaded.source)) {
    report.add("moves", input.moves(), input.moves() ? "yes" : "no");
    return;
  }
  for (const auto& [key, text] : {std::pair{"world", loaded.world}, {"units", loaded.units}}) {
    report.add(key, text.empty() ? Json() : Json(text), text.empty() ? "not stated" : text);
  }
  if (!input.arrays().empty()) {
    // Those of particles are shown as their attributes.
    report.add("arrays", input.arrays(), input.array().empty() ? "" : joined(input.arrays()));
  }
  if (std::holds_alternative<Particles>(loaded.source))
    report.add("attributes", loaded.attributes, joined(loaded.attributes));
  if (!input.array().empty()) report.addText("array", input.array());
  if (loaded.options.labels)
    describeLabels(std::get<Volume>(loaded.source), loaded.segments, report);
  if (const std::optional<PlaceInSequence> place = findSequence(arguments.name);
      place && input.paths().size() <= 2) {
    printNote("to read it with the numbered files beside it, give '" + place->pattern.string() +
              "'");
  }
}

void describeMachine(InfoReport& report) {
  report.addText("version", METAMARCH_VERSION);
  const BackendStatus cuda = backendStatus(Backend::kCuda);
  for (const auto& [backend, status] :
       {std::pair{Backend::kCuda, cuda}, {Backend::kCpu, backendStatus(Backend::kCpu)}}) {
    report.add(backendName(backend),
               {{"available", status.available}, {"description", status.description}},
               (status.available ? "available: " : "not available: ") + status.description);
  }
  report.addText("backend", backendName(cuda.available ? Backend::kCuda : Backend::kCpu));
  report.add("scenes", builtinSceneNames(), joined(builtinSceneNames()));
}

}  // namespace

void runInfo(const InfoArguments& arguments) {
  if (arguments.mesher.backend == Backend::kCuda) resolveBackend(Backend::kCuda);
  InfoReport report;
  if (arguments.input.name.empty()) {
    describeMachine(report);
  } else {
    describeInput(arguments.input, report);
  }
  report.print(arguments.json);
}

}  // namespace metamarch
