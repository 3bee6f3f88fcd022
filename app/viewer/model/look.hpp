// How a subject is shown, and how that is kept in a scene file's "view" object.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/model/guides.hpp"

namespace metamarch::viewer {

enum class Material { kGlossy, kClay, kChrome, kGlass, kToon, kNormals };
inline constexpr std::array kMaterialNames{"glossy", "clay", "chrome", "glass", "toon", "normals"};

enum class Quality { kFast, kGood, kBest };
inline constexpr std::array kQualityNames{"fast", "good", "best"};

inline constexpr Color kWater{70, 150, 250};

struct Look {
  Material material = Material::kGlossy;
  Color color{232, 226, 212};  ///< Of a mesh that has no colours.
  Color backdrop{50, 55, 70};
  bool ground = true;
  bool wireframe = false;
  bool operator==(const Look&) const = default;
};

struct View {
  Look look;
  std::optional<Camera> camera;
  std::optional<Reference> reference{};
  double time = 0;  ///< Seconds at which the window opens. It is read, and left as it is.
};

/// Reads Scene::view. A value that makes no sense keeps its default and adds to `warnings`.
View readView(const std::string& json, std::vector<std::string>& warnings);

/// `json` with the view written over it. Keys that other programs put there are kept.
std::string writeView(const View& view, const std::string& json);

}  // namespace metamarch::viewer
