// Refusing an output before long work, so that the work is not wasted.
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <set>

#include "metamarch/export.hpp"

namespace metamarch {

void checkOutputPaths(const std::vector<std::filesystem::path>& outputs,
                      const std::vector<std::filesystem::path>& inputs) {
  std::set<std::pair<dev_t, ino_t>> input_files;
  struct stat file {};
  for (const std::filesystem::path& input : inputs) {
    if (stat(input.c_str(), &file) == 0) input_files.emplace(file.st_dev, file.st_ino);
  }
  for (const std::filesystem::path& output : outputs) {
    const auto refuse = [&](const std::string& cause) {
      throw Error(Error::Kind::kIo, output.string() + ": cannot write: " + cause);
    };
    const std::filesystem::path folder = output.has_parent_path() ? output.parent_path() : ".";
    if (stat(folder.c_str(), &file) != 0 ? errno == ENOENT : !S_ISDIR(file.st_mode)) {
      refuse("the folder " + folder.string() + " does not exist");
    }
    if (access(folder.c_str(), W_OK) != 0) refuse(std::generic_category().message(errno));
    if (stat(output.c_str(), &file) != 0) continue;
    if (S_ISDIR(file.st_mode)) refuse("it is a folder");
    if (!S_ISREG(file.st_mode)) refuse("it is not a regular file");
    if (input_files.contains({file.st_dev, file.st_ino})) {
      refuse("it is the input; choose another name");
    }
    if (access(output.c_str(), W_OK) != 0) refuse(std::generic_category().message(errno));
  }
}

}  // namespace metamarch
