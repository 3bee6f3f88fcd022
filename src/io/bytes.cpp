#include "io/bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/host_memory.hpp"
#include "base/mapped_file.hpp"
#include "io/failure.hpp"
#include "io/limits.hpp"

namespace metamarch::io {

void checkFitsInMemory(std::size_t size) {
  requireHostMemory(size, "the data", "try a smaller file");
}

std::shared_ptr<char> allocate(std::size_t size) {
  checkFitsInMemory(size);
  return allocateUninitialized(size);
}

std::shared_ptr<char> allocateSamples(std::size_t size) {
  constexpr std::size_t kAlwaysFits = std::size_t{32} << 20;
  if (size < kAlwaysFits || static_cast<double>(size) < freeHostBytes() / 2) return allocate(size);
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(ignored);
  const std::filesystem::space_info space = std::filesystem::space(folder, ignored);
  if (ignored || space.available < size) return allocate(size);
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor < 0) return allocate(size);
  // With its blocks set aside, a disk that fills up later cannot fail a store.
  void* memory = posix_fallocate(descriptor, 0, static_cast<off_t>(size)) == 0
                     ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
  close(descriptor);
  if (memory == MAP_FAILED) return allocate(size);
  return {static_cast<char*>(memory), [size](char* start) { munmap(start, size); }};
}

Bytes::Bytes(std::string text) {
  auto owner = std::make_shared<const std::string>(std::move(text));
  view_ = *owner;
  owner_ = std::move(owner);
}

Bytes Bytes::map(const std::filesystem::path& path) {
  const auto file = std::make_shared<const MappedFile>(path);
  checkLimit(file->bytes().size(), kMaxFileBytes, "bytes");
  Bytes bytes(file, file->bytes());
  bytes.file_ = file.get();
  return bytes;
}

Bytes Bytes::from(std::size_t offset) const {
  Bytes rest = *this;
  rest.view_.remove_prefix(std::min(offset, size()));
  return rest;
}

Bytes Bytes::first(std::size_t size) const {
  Bytes start = *this;
  start.view_ = view_.substr(0, size);
  return start;
}

void Bytes::evict() const {
  if (file_ != nullptr) file_->evict();
}

void Bytes::checkUnchanged() const {
  if (file_ != nullptr) file_->checkWhole();
}

}  // namespace metamarch::io
