// Writes one element to a line and leaves out defaults, so that a scene is easy to read and diff.
#include <algorithm>
#include <charconv>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/scene/json_syntax.hpp"
#include "io/scene/scene_words.hpp"
#include "io/text.hpp"
#include "metamarch/io.hpp"
#include "plan/validate.hpp"

namespace metamarch {
namespace {

/// The shortest digits that read back exactly.
std::string format(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number + 0.0).ptr};  // No -0.
}

std::string format(bool flag) {
  return flag ? "true" : "false";
}

std::string format(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string format(const Color& color) {
  return '"' + io::showColor(color) + '"';
}

template <class T, std::size_t Size>
std::string format(const std::array<T, Size>& list) {
  std::string text;
  for (const T& item : list) text += (text.empty() ? "[" : ", ") + format(item);
  return text + ']';
}

std::string format(const Motion& motion) {
  return "{\"amplitude\": " + format(motion.amplitude) +
         ", \"frequency\": " + format(motion.frequency) + ", \"phase\": " + format(motion.phase) +
         '}';
}

template <class Choice, std::size_t Size>
std::string formatName(Choice choice, const std::array<std::string_view, Size>& names) {
  return '"' + std::string(names.at(static_cast<std::size_t>(choice))) + '"';
}

std::string format(const Repeat& repeat) {
  return "{\"count\": " + std::to_string(repeat.count) +
         (repeat.offset != Vec3{} ? ", \"offset\": " + format(repeat.offset) : "") +
         (repeat.turn != 0 ? ", \"turn\": " + format(repeat.turn) : "") + '}';
}

std::string format(const CurvePoint& point) {
  const auto [x, y, z] = point.position;
  return format(std::array{x, y, z, point.radius});
}

std::string formatScale(const Element& element, const Vec3& scale) {
  return element.shape == ShapeKind::kMetaball ? format(scale) : format(scale[0]);
}

std::string formatKey(const Element& element, const Keyframe& key) {
  std::string text = "{\"time\": " + format(key.time);
  if (key.position) text += ", \"position\": " + format(*key.position);
  if (key.rotation) text += ", \"rotation\": " + format(*key.rotation);
  if (key.scale) text += ", \"scale\": " + formatScale(element, *key.scale);
  if (key.color) text += ", \"color\": " + format(*key.color);
  if (key.ease != Ease::kLinear) text += ", \"ease\": " + formatName(key.ease, io::kEaseNames);
  return text + '}';
}

/// An item to a line, one level further in than `indent`.
template <class Item, class Format>
std::string formatLines(const std::vector<Item>& items, const std::string& indent,
                        const Format& format_item) {
  std::string text = "[";
  for (const Item& item : items) {
    text += (&item == items.data() ? "\n" : ",\n") + indent + "  " + format_item(item);
  }
  return text + '\n' + indent + ']';
}

std::string formatElements(const std::vector<Element>& elements, const std::string& indent);

std::string formatElement(const Element& element, const std::string& indent) {
  const io::ShapeWords& words = io::wordsOf(element.shape);
  const bool metaball = element.shape == ShapeKind::kMetaball;
  const Element plain;
  std::string text;
  const auto put = [&](const std::string& key, const std::string& value) {
    text += (text.empty() ? "{\"" : ", \"") + key + "\": " + value;
  };
  const auto add = [&](const std::string& key, auto member) {
    if (element.*member != plain.*member) put(key, format(element.*member));
  };
  const auto add_own = [&](const std::string& key, auto member) {
    if (io::isOneOf(key, words.required)) return put(key, format(element.*member));
    if (io::isOneOf(key, words.optional)) add(key, member);
  };

  if (!metaball) put("shape", formatName(element.shape, io::kShapeNames));
  if (element.op != plain.op) put("op", formatName(element.op, io::kOperationNames));
  metaball ? add_own("position", &Element::position) : add("position", &Element::position);
  add_own("radius", &Element::radius);
  add_own("strength", &Element::strength);
  add_own("extent", &Element::extent);
  add_own("top_radius", &Element::top_radius);
  add_own("height", &Element::height);
  add_own("size", &Element::size);
  add_own("tube", &Element::tube);
  add_own("round", &Element::round);
  add("blend", &Element::blend);
  add("shell", &Element::shell);
  add("rotation", &Element::rotation);
  if (element.scale != plain.scale) put("scale", formatScale(element, element.scale));
  if (element.color) put("color", format(*element.color));
  add("motion", &Element::motion);
  add("repeat", &Element::repeat);
  add("mirror", &Element::mirror);
  add("hidden", &Element::hidden);
  add("name", &Element::name);
  if (element.shape == ShapeKind::kCurve) {
    put("points",
        formatLines(element.points, indent, [](const CurvePoint& point) { return format(point); }));
  }
  if (!element.keys.empty()) {
    put("keys", formatLines(element.keys, indent,
                            [&](const Keyframe& key) { return formatKey(element, key); }));
  }
  if (element.shape == ShapeKind::kGroup) put("elements", formatElements(element.elements, indent));
  return text + '}';
}

std::string formatElements(const std::vector<Element>& elements, const std::string& indent) {
  io::checkLimit(elements.size(), io::kMaxSceneElements, "elements for a scene file");
  return formatLines(elements, indent,
                     [&](const Element& element) { return formatElement(element, indent + "  "); });
}

bool fitsVersion1(const Scene& scene) {
  return scene.kind == SceneKind::kMetaballs && scene.units.empty() && !scene.duration &&
         std::ranges::all_of(scene.elements, [](const Element& element) {
           return element.shape == ShapeKind::kMetaball && element.keys.empty();
         });
}

}  // namespace

std::string formatScene(const Scene& scene) {
  validate(scene);
  std::string text = fitsVersion1(scene) ? "{\n  \"version\": 1" : "{\n  \"version\": 2";
  if (scene.kind == SceneKind::kSolids) {
    text += ",\n  \"kind\": " + formatName(scene.kind, io::kKindNames);
  } else {
    text += ",\n  \"falloff\": " + formatName(scene.falloff, io::kFalloffNames);
    text += ",\n  \"threshold\": " + format(scene.threshold);
  }
  if (!scene.units.empty()) text += ",\n  \"units\": " + format(scene.units);
  if (scene.duration) text += ",\n  \"duration\": " + format(*scene.duration);
  if (scene.bounds) {
    text += ",\n  \"bounds\": {\"min\": " + format(scene.bounds->min) +
            ", \"max\": " + format(scene.bounds->max) + '}';
  }
  if (!scene.view.empty()) {
    const nlohmann::json view = io::parseJson(scene.view);
    if (!view.is_object()) io::fail("the scene's view is not a JSON object");
    text += ",\n  \"view\": " + view.dump();
  }
  text += ",\n  \"elements\": " + formatElements(scene.elements, "  ") + "\n}\n";
  io::checkLimit(text.size(), io::kMaxSceneBytes, "bytes for a scene");
  return text;
}

}  // namespace metamarch
