#include <algorithm>

#include "io/reader.hpp"
#include "io/scene/json_syntax.hpp"
#include "io/scene/json_value.hpp"
#include "io/scene/scene_words.hpp"
#include "io/text.hpp"
#include "plan/validate_scene.hpp"

namespace metamarch {
namespace {

using io::Object;
using io::Remark;
using io::Value;

constexpr int kNewestVersion = 2;
constexpr std::string_view kNeedsVersion2 = R"(which needs "version": 2)";

class SceneParser {
 public:
  explicit SceneParser(io::Remarks& warnings) : warnings_(warnings) {}

  Scene parse(const nlohmann::json& document) {
    Object root({document, ""});
    readVersion(root);
    constexpr std::string_view kNewKeys = "kind units duration";
    const std::string old_keys = "version falloff threshold bounds elements view";
    if (solids_) {
      root.expectKeys("version bounds elements view " + std::string(kNewKeys), warnings_, old_keys,
                      "which is only for metaballs");
    } else {
      root.expectKeys(version_ == 1 ? old_keys : old_keys + ' ' + std::string(kNewKeys), warnings_,
                      kNewKeys, kNeedsVersion2);
    }

    Scene scene;
    root.readIfGiven("kind", scene.kind, io::kKindNames);
    root.readIfGiven("falloff", scene.falloff, io::kFalloffNames);
    root.readIfGiven("threshold", scene.threshold);
    root.readIfGiven("duration", scene.duration);
    if (const std::optional<Value> units = root.find("units")) {
      scene.units = io::kUnitNames.at(units->oneOf(io::kUnitNames));
    }
    if (const std::optional<Value> given = root.find("bounds")) {
      const Object bounds = objectOf(*given, "min max");
      Box& box = scene.bounds.emplace();
      bounds.require("min").read(box.min);
      bounds.require("max").read(box.max);
    }
    scene.elements = readElements(root.require("elements"));
    if (const std::optional<Value> view = root.find("view")) scene.view = readView(*view);
    if (const std::optional<SceneFault> fault = faultOf(scene)) {
      throw Remark{Value{document, fault->place}.placeOf(fault->key), fault->message(),
                   fault->kind};
    }
    return scene;
  }

 private:
  /// Version 1 ignores the newer keys, as it always has. But no one means metaballs by "solids".
  void readVersion(const Object& root) {
    double version = 1;
    root.readIfGiven("version", version);
    if (version != 1 && version != kNewestVersion) {
      throw Remark{"version", "the scene has format version " +
                                  root.require("version").json.dump() +
                                  ", but this metamarch reads versions 1 and 2" +
                                  (version > kNewestVersion ? "; it needs a newer metamarch" : "")};
    }
    const std::optional<Value> kind = root.find("kind");
    solids_ =
        kind && kind->json.is_string() && io::keyOf(kind->json.get<std::string>()) == "solids";
    version_ = solids_ ? kNewestVersion : static_cast<int>(version);
  }

  Object objectOf(const Value& value, const char* keys) {
    Object object(value);
    object.expectKeys(keys, warnings_);
    return object;
  }

  std::vector<Element> readElements(const Value& list) {
    std::vector<Element> elements;
    elements.reserve(list.count());
    for (std::size_t i = 0; i < list.count(); ++i) elements.push_back(readElement(list.item(i)));
    return elements;
  }

  ShapeKind readShape(const Object& object) const {
    if (version_ == 1) return ShapeKind::kMetaball;
    if (!object.find("shape") && object.find("elements")) return ShapeKind::kGroup;
    if (solids_) {
      const auto solids = std::span(io::kShapeNames).subspan(1);
      return static_cast<ShapeKind>(1 + object.require("shape").oneOf(solids));
    }
    ShapeKind shape = ShapeKind::kMetaball;
    object.readIfGiven("shape", shape, io::kShapeNames);
    if (shape == ShapeKind::kMetaball || shape == ShapeKind::kGroup) return shape;
    const std::string place = object.require("shape").place;
    throw Remark{place, place + R"(: a solid needs a scene with "kind": "solids")"};
  }

  void expectKeysOf(ShapeKind shape, Object& object) {
    const auto& [required, optional] = io::wordsOf(shape);
    const std::string keys = std::string(version_ == 1 ? "" : "shape ") +
                             (shape == ShapeKind::kMetaball ? "" : "position ") +
                             std::string(required) + (optional.empty() ? "" : " ") +
                             std::string(optional) + (solids_ ? " op blend shell repeat" : "") +
                             " rotation scale color motion mirror hidden name" +
                             (version_ == 1 ? "" : " keys");
    if (version_ == 1)
      return object.expectKeys(keys, warnings_, "shape keys elements", kNeedsVersion2);
    const std::string name(io::kShapeNames.at(static_cast<std::size_t>(shape)));
    object.expectKeys(keys, warnings_,
                      "radius strength extent size height round top_radius tube points elements op "
                      "blend shell repeat",
                      "which no " + name + " has here");
  }

  /// One number stands for three.
  template <class Target>
  void readScale(const Object& object, Target& target) const {
    const std::optional<Value> given = object.find("scale");
    if (!given) return;
    if (version_ == 1 || !given->json.is_number()) return given->read(target);
    const double scale = given->json.get<double>();
    target = Vec3{scale, scale, scale};
  }

  Element readElement(const Value& value) {
    Object object(value);
    Element element{.shape = readShape(object)};
    expectKeysOf(element.shape, object);
    for (const std::string_view key : io::splitWords(io::wordsOf(element.shape).required)) {
      object.require(std::string(key));
    }
    object.readIfGiven("position", element.position);
    object.readIfGiven("radius", element.radius);
    object.readIfGiven("strength", element.strength);
    object.readIfGiven("extent", element.extent);
    object.readIfGiven("rotation", element.rotation);
    readScale(object, element.scale);
    object.readIfGiven("color", element.color);
    object.readIfGiven("mirror", element.mirror);
    object.readIfGiven("hidden", element.hidden);
    object.readIfGiven("name", element.name);
    if (const std::optional<Value> given = object.find("motion")) {
      const Object motion = objectOf(*given, "amplitude frequency phase");
      motion.readIfGiven("amplitude", element.motion.amplitude);
      motion.readIfGiven("frequency", element.motion.frequency);
      motion.readIfGiven("phase", element.motion.phase);
    }
    if (version_ == 1) return element;
    if (solids_) readSolid(object, element);
    if (const std::optional<Value> keys = object.find("keys")) element.keys = readKeys(*keys);
    if (const std::optional<Value> members = object.find("elements")) {
      element.elements = readElements(*members);
    }
    return element;
  }

  void readSolid(const Object& object, Element& solid) {
    object.readIfGiven("op", solid.op, io::kOperationNames);
    object.readIfGiven("blend", solid.blend);
    object.readIfGiven("shell", solid.shell);
    object.readIfGiven("size", solid.size);
    object.readIfGiven("height", solid.height);
    object.readIfGiven("round", solid.round);
    object.readIfGiven("top_radius", solid.top_radius);
    object.readIfGiven("tube", solid.tube);
    if (const std::optional<Value> given = object.find("repeat")) {
      const Object repeat = objectOf(*given, "count offset turn");
      repeat.require("count").read(solid.repeat.count);
      repeat.readIfGiven("offset", solid.repeat.offset);
      repeat.readIfGiven("turn", solid.repeat.turn);
    }
    const std::optional<Value> points = object.find("points");
    for (std::size_t i = 0; points && i < points->count(); ++i) {
      std::array<double, 4> point{};
      points->item(i).read(point);
      solid.points.push_back({{point[0], point[1], point[2]}, point[3]});
    }
  }

  std::vector<Keyframe> readKeys(const Value& list) {
    std::vector<Keyframe> keys(list.count());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Object key = objectOf(list.item(i), "time position rotation scale color ease");
      key.require("time").read(keys[i].time);
      key.readIfGiven("position", keys[i].position);
      key.readIfGiven("rotation", keys[i].rotation);
      readScale(key, keys[i].scale);
      key.readIfGiven("color", keys[i].color);
      key.readIfGiven("ease", keys[i].ease, io::kEaseNames);
    }
    std::ranges::stable_sort(keys, {}, &Keyframe::time);
    return keys;
  }

  std::string readView(const Value& view) {
    if (!view.json.is_object()) view.expected("an object in braces");
    view.remarkOnNearMisses("material color backdrop ground wireframe camera", warnings_);
    if (view.json.contains("camera")) {
      Value{view.json["camera"], "view.camera"}.remarkOnNearMisses("target distance yaw pitch up",
                                                                   warnings_);
    }
    return view.json.dump();
  }

  io::Remarks& warnings_;
  int version_ = 1;
  bool solids_ = false;
};

std::vector<std::string> withLines(std::string_view json, const io::Remarks& remarks) {
  std::vector<std::string> texts;
  for (const Remark& remark : remarks) texts.push_back(remark.place);
  const std::vector<std::size_t> lines = io::linesOf(json, texts);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    texts[i] = "line " + std::to_string(lines[i]) + ": " + remarks[i].text;
  }
  return texts;
}

}  // namespace

Scene parseScene(std::string_view json, std::vector<std::string>* warnings) {
  io::Remarks remarks;
  Scene scene;
  try {
    scene = SceneParser(remarks).parse(io::parseJson(json));
  } catch (const Remark& mistake) {
    throw Error(mistake.kind, withLines(json, {mistake})[0]);
  }
  if (warnings != nullptr && !remarks.empty()) {
    std::ranges::move(withLines(json, remarks), std::back_inserter(*warnings));
  }
  return scene;
}

io::Reader io::openScene(const OpenFile& file) {
  std::vector<std::string> warnings;
  Scene scene = parseScene(file.bytes.view(), &warnings);
  const std::string units = scene.units;
  ParsedFrame frame{std::move(scene)};
  frame.units = units;
  frame.warnings.assign(warnings.begin(), warnings.end());
  Reader reader = readerOf({std::move(frame)});
  reader.is_scene = true;
  return reader;
}

}  // namespace metamarch
