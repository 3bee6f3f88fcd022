#include "app/viewer/model/autosave.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>

#include "metamarch/io.hpp"

namespace metamarch::viewer {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSceneName = "scene.json";
constexpr const char* kOriginName = "origin.txt";

std::string contentsOf(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

std::unique_ptr<Autosave> Autosave::create(const fs::path& parent) {
  fs::create_directories(parent);
  std::string folder = parent / "XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), parent);
  return std::make_unique<Autosave>(folder);
}

std::unique_ptr<Autosave> Autosave::findAbandoned(const fs::path& parent) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> latest_first;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, error)) {
    const fs::file_time_type written = fs::last_write_time(entry.path() / kSceneName, error);
    if (!error) latest_first.emplace(written, entry.path());
  }
  for (const auto& [written, folder] : latest_first) {
    auto autosave = std::make_unique<Autosave>(folder);
    if (autosave->locked_) return autosave;
  }
  return nullptr;
}

Autosave::Autosave(fs::path folder)
    : folder_(std::move(folder)),
      descriptor_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      // On a file system without locks, it is safer to offer work twice than never.
      locked_(flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {}

Autosave::~Autosave() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Autosave::write(const std::string& json, const fs::path& origin) const {
  if (origin != this->origin()) writeFile(folder_ / kOriginName, origin.string());
  writeFile(folder_ / kSceneName, json);
}

void Autosave::discard() const {
  std::error_code ignored;  // At worst, the work is offered back once more.
  fs::remove_all(folder_, ignored);
}

std::string Autosave::json() const {
  return contentsOf(folder_ / kSceneName);
}

fs::path Autosave::origin() const {
  return contentsOf(folder_ / kOriginName);
}

}  // namespace metamarch::viewer
