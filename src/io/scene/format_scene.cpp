// Writes one element to a line and leaves out defaults, so that a scene is easy to read and diff.
#include <charconv>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/scene/json_syntax.hpp"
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
  std::string text = "\"#";
  for (const std::uint8_t channel : {color.r, color.g, color.b}) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    text += {kDigits[channel >> 4], kDigits[channel & 0xf]};
  }
  return text + '"';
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

std::string format(const Element& element) {
  std::string text =
      "{\"position\": " + format(element.position) + ", \"radius\": " + format(element.radius);
  const Element plain;
  const auto add = [&](const std::string& key, auto member) {
    if (element.*member != plain.*member) text += ", \"" + key + "\": " + format(element.*member);
  };
  add("strength", &Element::strength);
  add("extent", &Element::extent);
  add("rotation", &Element::rotation);
  add("scale", &Element::scale);
  if (element.color) text += ", \"color\": " + format(*element.color);
  add("motion", &Element::motion);
  add("mirror", &Element::mirror);
  add("hidden", &Element::hidden);
  add("name", &Element::name);
  return text + '}';
}

}  // namespace

std::string formatScene(const Scene& scene) {
  validate(scene);
  io::checkLimit(scene.elements.size(), io::kMaxSceneElements, "elements for a scene file");
  std::string text = "{\n  \"version\": 1,\n  \"falloff\": ";
  text += scene.falloff == Falloff::kCubic ? "\"cubic\"" : "\"inverse-square\"";
  text += ",\n  \"threshold\": " + format(scene.threshold);
  if (scene.bounds) {
    text += ",\n  \"bounds\": {\"min\": " + format(scene.bounds->min) +
            ", \"max\": " + format(scene.bounds->max) + '}';
  }
  if (!scene.view.empty()) {
    const nlohmann::json view = io::parseJson(scene.view);
    if (!view.is_object()) io::fail("the scene's view is not a JSON object");
    text += ",\n  \"view\": " + view.dump();
  }
  text += ",\n  \"elements\": [";
  for (const Element& element : scene.elements) {
    text += (&element == scene.elements.data() ? "\n    " : ",\n    ") + format(element);
  }
  text += "\n  ]\n}\n";
  io::checkLimit(text.size(), io::kMaxSceneBytes, "bytes for a scene");
  return text;
}

}  // namespace metamarch
