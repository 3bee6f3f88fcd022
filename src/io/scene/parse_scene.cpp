#include <algorithm>
#include <numeric>

#include "io/failure.hpp"
#include "io/reader.hpp"
#include "io/scene/json_syntax.hpp"
#include "io/text.hpp"
#include "plan/validate.hpp"

namespace metamarch {
namespace {

using io::fail;
using io::quote;
using Json = nlohmann::json;
using Warnings = std::vector<std::string>;

constexpr int kVersion = 1;
constexpr std::size_t kMaxWarnings = 20;

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter != b[j - 1]);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// The one of `choices` that `word` was probably meant to be, or nothing.
std::string_view nearest(std::string_view word, std::string_view choices) {
  const std::string key = io::keyOf(word.substr(0, 32));
  std::string_view best;
  std::size_t least = key.size() < 5 ? 2 : 3;
  for (const std::string_view choice : io::splitWords(choices)) {
    const bool shortened = key.size() >= 3 && choice.starts_with(key);
    const std::size_t distance = shortened ? 1 : editDistance(key, choice);
    if (distance >= least) continue;
    least = distance;
    best = choice;
  }
  return best;
}

/// Suggests the one of `keys` that was probably meant, or else lists them.
std::string describeUnknownKey(std::string_view key, std::string_view keys) {
  const std::string_view meant = nearest(key, keys);
  return "ignored the unknown key " + quote(key) +
         (meant.empty() ? "; the keys are " + std::string(keys)
                        : "; did you mean " + quote(meant) + '?');
}

/// A JSON value and its place, such as "elements[3].radius".
struct Value {
  const Json& json;
  std::string place;

  [[noreturn]] void expected(const std::string& what) const {
    fail((place.empty() ? "a scene" : place) + " should be " + what + ", not " +
         (json.is_string() ? "the text " + quote(json.get<std::string>()) : quote(json.dump())));
  }

  void read(double& number) const {
    if (!json.is_number()) expected("a number");
    number = json.get<double>();
  }

  void read(bool& flag) const {
    if (!json.is_boolean()) expected("true or false");
    flag = json.get<bool>();
  }

  void read(std::string& text) const {
    if (!json.is_string()) expected("text in quotes");
    text = json.get<std::string>();
  }

  void read(std::optional<Color>& color) const {
    if (json.is_string()) color = io::toColor(json.get<std::string>());
    if (!color) expected("a colour like \"#ff5533\"");
  }

  void read(Falloff& falloff) const {
    const std::string key = json.is_string() ? io::keyOf(json.get<std::string>()) : "";
    if (key != "cubic" && key != "inversesquare") expected(R"("cubic" or "inverse-square")");
    falloff = key == "cubic" ? Falloff::kCubic : Falloff::kInverseSquare;
  }

  template <class T, std::size_t Size>
  void read(std::array<T, Size>& list) const {
    if (!json.is_array() || json.size() != Size) {
      expected("a list of " + std::to_string(Size) +
               (std::is_same_v<T, bool> ? " of true or false" : " numbers"));
    }
    for (std::size_t i = 0; i < Size; ++i) item(i).read(list[i]);
  }

  Value item(std::size_t i) const { return {json[i], place + '[' + std::to_string(i) + ']'}; }
};

/// An object with known keys, which match in any case. A null counts as absent.
class Object {
 public:
  Object(Value value, std::string_view keys, Warnings& warnings)
      : value_(std::move(value)), keys_(keys) {
    if (!value_.json.is_object()) value_.expected("an object in braces");
    for (const auto& member : value_.json.items()) {
      if (io::isOneOf(io::lowerCase(member.key()), keys) || warnings.size() > kMaxWarnings)
        continue;
      warnings.push_back(warnings.size() == kMaxWarnings
                             ? "there are more unknown keys"
                             : prefix() + describeUnknownKey(member.key(), keys));
    }
  }

  std::optional<Value> find(const std::string& key) const {
    std::optional<Value> found;
    for (const auto& member : value_.json.items()) {
      if (member.key().size() != key.size() || io::lowerCase(member.key()) != key) continue;
      if (found) fail(prefix() + "the key " + quote(key) + " is given twice");
      if (member.value().is_null()) continue;
      found.emplace(Value{member.value(), value_.place.empty() ? key : value_.place + '.' + key});
    }
    return found;
  }

  Value require(const std::string& key) const {
    if (const std::optional<Value> found = find(key)) return *found;
    std::string message = prefix() + quote(key) + " is missing";
    for (const auto& member : value_.json.items()) {
      if (!member.value().is_null() && nearest(member.key(), keys_) == key) {
        message += "; is " + quote(member.key()) + " a misspelling of it?";
        break;
      }
    }
    fail(message);
  }

  template <class T>
  void readIfGiven(const std::string& key, T& target) const {
    if (const std::optional<Value> found = find(key)) found->read(target);
  }

 private:
  std::string prefix() const { return value_.place.empty() ? "" : value_.place + ": "; }

  Value value_;
  std::string_view keys_;
};

Element readElement(const Value& value, Warnings& warnings) {
  const Object object(
      value, "position radius strength extent rotation scale color motion mirror hidden name",
      warnings);
  Element element;
  object.require("position").read(element.position);
  object.require("radius").read(element.radius);
  object.readIfGiven("strength", element.strength);
  object.readIfGiven("extent", element.extent);
  object.readIfGiven("rotation", element.rotation);
  object.readIfGiven("scale", element.scale);
  object.readIfGiven("color", element.color);
  object.readIfGiven("mirror", element.mirror);
  object.readIfGiven("hidden", element.hidden);
  object.readIfGiven("name", element.name);
  if (const std::optional<Value> given = object.find("motion")) {
    const Object motion(*given, "amplitude frequency phase", warnings);
    motion.readIfGiven("amplitude", element.motion.amplitude);
    motion.readIfGiven("frequency", element.motion.frequency);
    motion.readIfGiven("phase", element.motion.phase);
  }
  return element;
}

void checkVersion(const Object& root) {
  double version = kVersion;
  root.readIfGiven("version", version);
  if (version == kVersion) return;
  fail("the scene has format version " + root.require("version").json.dump() +
       ", but this metamarch reads version " + std::to_string(kVersion) +
       (version > kVersion ? "; it needs a newer metamarch" : ""));
}

/// Other programs may keep keys of their own in the view, so only a near miss gets a warning.
void warnOfNearMisses(const Value& object, std::string_view keys, Warnings& warnings) {
  if (!object.json.is_object()) return;
  for (const auto& member : object.json.items()) {
    const std::string_view meant = nearest(member.key(), keys);
    if (meant.empty() || meant == member.key() || warnings.size() >= kMaxWarnings) continue;
    warnings.push_back(object.place + ": " + describeUnknownKey(member.key(), keys));
  }
}

std::string readView(const Value& view, Warnings& warnings) {
  if (!view.json.is_object()) view.expected("an object in braces");
  warnOfNearMisses(view, "material color backdrop ground wireframe camera", warnings);
  if (view.json.contains("camera")) {
    warnOfNearMisses({view.json["camera"], "view.camera"}, "target distance yaw pitch up",
                     warnings);
  }
  return view.json.dump();
}

}  // namespace

Scene parseScene(std::string_view json, Warnings* warnings) {
  const Json document = io::parseJson(json);
  Warnings found;
  const Object root({document, ""}, "version falloff threshold bounds elements view", found);
  checkVersion(root);
  Scene scene;
  root.readIfGiven("falloff", scene.falloff);
  root.readIfGiven("threshold", scene.threshold);
  if (const std::optional<Value> given = root.find("bounds")) {
    const Object bounds(*given, "min max", found);
    Box& box = scene.bounds.emplace();
    bounds.require("min").read(box.min);
    bounds.require("max").read(box.max);
  }
  const Value elements = root.require("elements");
  if (!elements.json.is_array()) elements.expected("a list");
  for (std::size_t i = 0; i < elements.json.size(); ++i) {
    scene.elements.push_back(readElement(elements.item(i), found));
  }
  if (const std::optional<Value> view = root.find("view")) scene.view = readView(*view, found);
  validate(scene);
  if (warnings != nullptr) warnings->insert(warnings->end(), found.begin(), found.end());
  return scene;
}

io::Reader io::openScene(const OpenFile& file) {
  Warnings warnings;
  ParsedFrame frame{parseScene(file.bytes.view(), &warnings)};
  frame.warnings.assign(warnings.begin(), warnings.end());
  Reader reader = readerOf({std::move(frame)});
  reader.is_scene = true;
  return reader;
}

}  // namespace metamarch
