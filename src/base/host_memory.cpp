#include "base/host_memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <locale>

#include "metamarch/error.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr std::size_t kWorthAsking = std::size_t{32} << 20;

/// The number after the word `key` in a file, or the file's first if there is no key.
double numberInFile(const std::string& path, const std::string& key, double otherwise) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  for (std::string word; word != key && file >> word;) continue;
  double number = 0;
  return file >> number ? number : otherwise;
}

/// The tightest limit on the process's control group and its parents, which each version of those
/// keeps in a file of its own.
double groupLimit(const std::string& root, const char* unified_file, const char* old_file) {
  double limit = kUnlimited;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::/");
    if (!unified && line.find(":memory:/") == std::string::npos) continue;
    const std::string mount = root + (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory");
    const char* file = unified ? unified_file : old_file;
    for (std::string group = line.substr(line.find('/')) + "/"; !group.empty();) {
      group.resize(group.rfind('/'));
      limit = std::min(limit, numberInFile(mount + group + file, {}, kUnlimited));
    }
  }
  return limit;
}

std::string showMebibytes(double bytes) {
  return std::to_string(static_cast<std::uint64_t>(bytes) >> 20) + " MiB";
}

}  // namespace

double freeHostBytes(const std::string& root) {
  const std::string machine = root + "/proc/meminfo";
  const std::string process = root + "/proc/self/status";
  const double swapped = 1024 * numberInFile(process, "VmSwap:", 0);
  const double swap =
      std::min(1024 * numberInFile(machine, "SwapFree:", 0),
               std::max(groupLimit(root, "/memory.swap.max", "/none") - swapped, 0.0));
  const double unused = 1024 * numberInFile(machine, "MemAvailable:", kUnlimited);
  // A group's own count of what it uses includes cached files, which would be given back.
  const double resident = 1024 * numberInFile(process, "RssAnon:", 0);
  const double allowed = groupLimit(root, "/memory.max", "/memory.limit_in_bytes") - resident;
  // Version 1 limits memory and swap together.
  double bytes =
      std::min(std::min(unused, allowed) + swap,
               groupLimit(root, "/none", "/memory.memsw.limit_in_bytes") - resident - swapped);
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const double used = 1024 * numberInFile(process, key, 0);
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur) - used);
  }
  return std::max(bytes, 0.0);
}

void requireHostMemory(std::size_t bytes, const char* what, const char* advice) {
  if (bytes < kWorthAsking) return;
  const auto needed = static_cast<double>(bytes);
  const double free = freeHostBytes();
  if (needed <= free) return;
  const std::string cause = std::string("out of memory: ") + what + " needs " +
                            showMebibytes(needed) + ", and " + showMebibytes(free) + " are free";
  if (advice == nullptr) throw NoRoom(cause);
  throw Error(Error::Kind::kTooLarge, cause + "; " + advice);
}

void preferHugePages(void* memory, std::size_t bytes) {
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes, MADV_HUGEPAGE);
}

std::shared_ptr<char> allocateUninitialized(std::size_t bytes) {
  const bool huge = bytes >= 2 * kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : 64, std::max<std::size_t>(bytes, 1)) != 0) {
    throw std::bad_alloc();
  }
  preferHugePages(memory, bytes);
  return {static_cast<char*>(memory), std::free};
}

}  // namespace metamarch
