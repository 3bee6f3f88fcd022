// A copy of unsaved work, for when the process is killed.
//
// Each window has a folder of its own, which it keeps locked. The lock goes with the process, so a
// folder that can be locked was left by a window that is gone.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace metamarch::viewer {

class Autosave {
 public:
  /// Makes a new folder in `parent`. Throws if it cannot.
  static std::unique_ptr<Autosave> create(const std::filesystem::path& parent);
  /// Takes over the latest work that a dead window left in `parent`. Null if there is none.
  static std::unique_ptr<Autosave> findAbandoned(const std::filesystem::path& parent);

  explicit Autosave(std::filesystem::path folder);
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;
  /// Leaves the work on disk. Only discard removes it.
  ~Autosave();

  /// `origin` is the file that the scene belongs in, or empty.
  void write(const std::string& json, const std::filesystem::path& origin) const;
  void discard() const;

  std::string json() const;
  std::filesystem::path origin() const;

 private:
  std::filesystem::path folder_;
  int descriptor_;
  bool locked_;
};

}  // namespace metamarch::viewer
