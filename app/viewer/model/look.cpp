#include "app/viewer/model/look.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "io/text.hpp"

namespace metamarch::viewer {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto kReferenceNumbers =
    std::to_array<std::pair<const char*, double Reference::*>>({{"height", &Reference::height},
                                                                {"yaw", &Reference::yaw},
                                                                {"pitch", &Reference::pitch},
                                                                {"turn", &Reference::turn},
                                                                {"opacity", &Reference::opacity}});

Json objectFrom(const std::string& text) {
  const Json json = Json::parse(text, nullptr, false);
  return json.is_object() ? json : Json::object();
}

void require(bool condition) {
  if (!condition) throw std::invalid_argument("a value in the view");
}

Color readColor(const Json& json) {
  return io::toColor(json.get<std::string>()).value();
}

Material readMaterial(const Json& json) {
  const auto* found = std::ranges::find(kMaterialNames, json.get<std::string>());
  require(found != kMaterialNames.end());
  return static_cast<Material>(found - kMaterialNames.begin());
}

Camera readCamera(const Json& json) {
  Camera camera;
  camera.target = json.value("target", camera.target);
  camera.distance = json.at("distance").get<double>();
  camera.yaw = json.value("yaw", camera.yaw);
  camera.pitch = json.value("pitch", camera.pitch);
  const std::string up = json.value("up", "y");
  camera.z_up = up == "z";
  camera.orthographic = json.value("orthographic", false);
  require(camera.distance > 0 && std::abs(camera.pitch) <= 90 && (up == "y" || up == "z"));
  return camera;
}

Reference readReference(const Json& json) {
  Reference reference{.file = json.at("file").get<std::string>()};
  reference.centre = json.value("centre", reference.centre);
  for (const auto& [key, member] : kReferenceNumbers)
    reference.*member = json.value(key, reference.*member);
  require(!reference.file.empty() && reference.height > 0 && reference.opacity >= 0 &&
          reference.opacity <= 1);
  return reference;
}

double readTime(const Json& json) {
  require(json.get<double>() >= 0);
  return json.get<double>();
}

}  // namespace

View readView(const std::string& json, std::vector<std::string>& warnings) {
  const Json object = objectFrom(json);
  const auto read = [&](const std::string& key, auto& value, auto reader, const char* expected) {
    try {
      if (object.contains(key)) value = reader(object[key]);
    } catch (const std::exception&) {
      warnings.push_back("view." + key + " is ignored: it must be " + expected);
    }
  };
  const auto flag = [](const Json& value) { return value.get<bool>(); };
  View view;
  read("material", view.look.material, readMaterial,
       "glossy, clay, chrome, glass, toon or normals");
  read("color", view.look.color, readColor, "like \"#ff5533\"");
  read("backdrop", view.look.backdrop, readColor, "like \"#ff5533\"");
  read("ground", view.look.ground, flag, "true or false");
  read("wireframe", view.look.wireframe, flag, "true or false");
  read("camera", view.camera, readCamera,
       "an object with a positive distance and, if wanted, a target, a yaw, a pitch from -90 to 90 "
       "and an up of \"y\" or \"z\"");
  read("reference_picture", view.reference, readReference,
       "an object with a file and, if wanted, a positive height and an opacity from 0 to 1");
  read("opening_time", view.time, readTime, "a number of seconds");
  return view;
}

std::string writeView(const View& view, const std::string& json) {
  Json object = objectFrom(json);
  object["material"] = kMaterialNames[static_cast<int>(view.look.material)];
  object["color"] = io::showColor(view.look.color);
  object["backdrop"] = io::showColor(view.look.backdrop);
  object["ground"] = view.look.ground;
  object["wireframe"] = view.look.wireframe;
  if (view.camera) {
    const Camera& camera = *view.camera;
    Json& stored = object["camera"];
    if (!stored.is_object()) stored = Json::object();
    stored.update(Json{{"target", camera.target},
                       {"distance", camera.distance},
                       {"yaw", camera.yaw},
                       {"pitch", camera.pitch},
                       {"up", camera.z_up ? "z" : "y"}});
    if (camera.orthographic || stored.contains("orthographic"))
      stored["orthographic"] = camera.orthographic;
  }
  if (const std::optional<Reference>& reference = view.reference) {
    Json& stored = object["reference_picture"] = {{"file", reference->file.string()},
                                                  {"centre", reference->centre}};
    for (const auto& [key, member] : kReferenceNumbers) stored[key] = *reference.*member;
  } else if (std::vector<std::string> warnings; readView(json, warnings).reference) {
    object.erase("reference_picture");
  }
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace metamarch::viewer
