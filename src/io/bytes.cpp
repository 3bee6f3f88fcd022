#include "io/bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/host_memory.hpp"
#include "io/failure.hpp"
#include "io/limits.hpp"

namespace metamarch::io {

void checkFitsInMemory(std::size_t size) {
  requireHostMemory(size, "the data", "try a smaller file");
}

std::shared_ptr<char> allocate(std::size_t size) {
  // Huge pages take a 512th of the faults, which are most of the cost of filling new memory.
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const bool huge = size >= 2 * kHugePage;
  checkFitsInMemory(size);
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : 64, std::max<std::size_t>(size, 1)) != 0) {
    throw std::bad_alloc();
  }
  if (huge) madvise(memory, size, MADV_HUGEPAGE);
  return {static_cast<char*>(memory), std::free};
}

struct Bytes::Mapping {
  int descriptor = -1;
  void* address = MAP_FAILED;
  std::size_t size = 0;

  ~Mapping() {
    if (address != MAP_FAILED) munmap(address, size);
    if (descriptor >= 0) close(descriptor);
  }
};

Bytes::Bytes(std::string text) {
  auto owner = std::make_shared<const std::string>(std::move(text));
  view_ = *owner;
  owner_ = std::move(owner);
}

Bytes Bytes::map(const std::filesystem::path& path) {
  auto mapping = std::make_shared<Mapping>();
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  mapping->descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status {};
  if (mapping->descriptor < 0 || fstat(mapping->descriptor, &status) != 0) failSystem(path, "open");
  if (!S_ISREG(status.st_mode)) {
    throw Error(Error::Kind::kIo,
                path.string() + (S_ISDIR(status.st_mode) ? ": is a folder, not a file"
                                                         : ": is not a regular file"));
  }
  mapping->size = static_cast<std::size_t>(status.st_size);
  checkLimit(mapping->size, kMaxFileBytes, "bytes");
  if (mapping->size == 0) return Bytes(std::string());
  mapping->address = mmap(nullptr, mapping->size, PROT_READ, MAP_SHARED, mapping->descriptor, 0);
  if (mapping->address == MAP_FAILED) failSystem(path, "read");
  Bytes bytes;
  bytes.view_ = {static_cast<const char*>(mapping->address), mapping->size};
  bytes.mapping_ = std::move(mapping);
  return bytes;
}

Bytes Bytes::from(std::size_t offset) const {
  Bytes rest = *this;
  rest.view_.remove_prefix(std::min(offset, size()));
  return rest;
}

void Bytes::evict() const {
  if (mapping_) madvise(mapping_->address, mapping_->size, MADV_DONTNEED);
}

void Bytes::checkUnchanged() const {
  struct stat status {};
  if (mapping_ && (fstat(mapping_->descriptor, &status) != 0 ||
                   static_cast<std::size_t>(status.st_size) < mapping_->size)) {
    throw Error(Error::Kind::kIo, "the file has changed since it was opened; open it again");
  }
}

}  // namespace metamarch::io
