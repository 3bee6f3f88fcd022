// What is remembered from one run to the next, in the user's configuration folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/model/look.hpp"

namespace metamarch::viewer {

/// $XDG_CONFIG_HOME/metamarch or ~/.config/metamarch, which may not exist yet. Empty with no home.
std::filesystem::path configFolder();

struct Settings {
  std::vector<std::string> recent;  ///< Absolute paths, the latest first.
  std::optional<Quality> quality;   ///< Empty to suit the graphics hardware.
  float scale = 0;                  ///< Of the interface, or 0 to follow the display.
  bool operator==(const Settings&) const = default;

  /// A missing or damaged file gives the defaults.
  static Settings load(const std::filesystem::path& folder);
  /// Throws if the folder cannot be written.
  void save(const std::filesystem::path& folder) const;

  void addRecent(const std::filesystem::path& path);
};

}  // namespace metamarch::viewer
