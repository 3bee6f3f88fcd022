#include "io/write/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <utility>

#include "base/system_error.hpp"
#include "metamarch/io.hpp"

namespace metamarch {
namespace io {
namespace {

std::filesystem::path followLinks(std::filesystem::path path) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMaxLinks && std::filesystem::is_symlink(path, error); ++i) {
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path)
    : path_(path), target_(followLinks(path)) {
  struct stat old {};
  if (stat(target_.c_str(), &old) == 0) {
    // Renaming would replace a device, or a file that its owner has protected.
    if (!S_ISREG(old.st_mode)) {
      throw Error(Error::Kind::kIo, path.string() + ": cannot write: it is not a regular file");
    }
    if (access(target_.c_str(), W_OK) != 0) failSystem(path, "write");
  }
  const std::filesystem::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
  std::random_device random;
  temporary_ =
      folder / (".metamarch-" + std::to_string(random()) + std::to_string(random()) + ".tmp");
  if (access("/proc/self/fd", X_OK) == 0) {  // Which commit needs, to give the file a name.
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
  if (descriptor_ >= 0) return;
  descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ < 0) failSystem(path, "write");
  named_ = true;
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (named_) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) failSystem(path_, "write");
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::seek(std::uint64_t offset) {
  if (lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) failSystem(path_, "write");
}

void OutputFile::sync() {
  if (fsync(descriptor_) != 0 && errno != EINVAL) failSystem(path_, "write");
}

void OutputFile::commit() {
  struct stat old {};
  if (stat(target_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777);
  if (!named_) {
    const std::string self = "/proc/self/fd/" + std::to_string(descriptor_);
    named_ = linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }
  // A network file system may report a full disk only on closing.
  if (!named_ || close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    failSystem(path_, "write");
  }
  named_ = false;
}

}  // namespace io

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
  io::OutputFile file(path);
  file.write(bytes);
  file.sync();  // Unlike a mesh, a saved scene cannot be made again.
  file.commit();
}

}  // namespace metamarch
