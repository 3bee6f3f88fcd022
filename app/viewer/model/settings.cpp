#include "app/viewer/model/settings.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "metamarch/io.hpp"

namespace metamarch::viewer {
namespace {

constexpr const char* kFileName = "settings.json";
constexpr std::size_t kMostRecent = 10;

std::filesystem::path folderIn(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] == '/' ? value : "";
}

}  // namespace

std::filesystem::path configFolder() {
  if (const auto config = folderIn("XDG_CONFIG_HOME"); !config.empty()) return config / "metamarch";
  const std::filesystem::path home = folderIn("HOME");
  return home.empty() ? home : home / ".config/metamarch";
}

Settings Settings::load(const std::filesystem::path& folder) {
  if (folder.empty()) return {};
  try {
    const auto json = nlohmann::json::parse(std::ifstream(folder / kFileName));
    Settings settings;
    settings.recent = json.value("recent", settings.recent);
    settings.scale = std::clamp(json.value("scale", 0.0F), 0.0F, 4.0F);
    const auto* quality = std::ranges::find(kQualityNames, json.value("quality", ""));
    if (quality != kQualityNames.end())
      settings.quality = static_cast<Quality>(quality - kQualityNames.begin());
    return settings;
  } catch (const std::exception&) {
    return {};
  }
}

void Settings::save(const std::filesystem::path& folder) const {
  if (folder.empty()) return;
  nlohmann::json json{{"recent", recent}, {"scale", scale}};
  if (quality) json["quality"] = kQualityNames[static_cast<int>(*quality)];
  std::filesystem::create_directories(folder);
  writeFile(folder / kFileName,
            json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void Settings::addRecent(const std::filesystem::path& path) {
  const std::string name = std::filesystem::absolute(path).lexically_normal().string();
  std::erase(recent, name);
  recent.insert(recent.begin(), name);
  recent.resize(std::min(recent.size(), kMostRecent));
}

}  // namespace metamarch::viewer
