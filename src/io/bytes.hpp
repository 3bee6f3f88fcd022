// A shared, read-only run of bytes: a mapped file, or memory that was unpacked or parsed from one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace metamarch {
class MappedFile;
}

namespace metamarch::io {

/// Uninitialised memory, aligned for any type. Throws Error if the machine has not got that much.
std::shared_ptr<char> allocate(std::size_t size);

/// Likewise, but what would take more than half of the free memory is paged to a nameless file in
/// the temporary folder, if that has room.
std::shared_ptr<char> allocateSamples(std::size_t size);

/// Throws Error if `size` is more than the memory that is free.
void checkFitsInMemory(std::size_t size);

class Bytes {
 public:
  Bytes() = default;
  Bytes(std::shared_ptr<const void> owner, std::string_view view)
      : owner_(std::move(owner)), view_(view) {}
  explicit Bytes(std::string text);

  /// Maps a regular file.
  static Bytes map(const std::filesystem::path& path);

  std::string_view view() const { return view_; }
  const char* data() const { return view_.data(); }
  std::size_t size() const { return view_.size(); }

  /// The bytes from `offset` on, or none if it is past the end.
  Bytes from(std::size_t offset) const;
  /// At most `size` of them.
  Bytes first(std::size_t size) const;

  /// What keeps the bytes alive.
  const std::shared_ptr<const void>& owner() const { return owner_; }

  /// The file that they are in, which another program may rewrite, or null.
  const MappedFile* file() const { return file_; }

  /// Lets go of a file's pages, so that they do not count as memory in use beside their copy.
  void evict() const;

  /// Throws Error if the file has shrunk since it was mapped, so that it reads as zeros.
  void checkUnchanged() const;

 private:
  const MappedFile* file_ = nullptr;
  std::shared_ptr<const void> owner_;
  std::string_view view_;
};

}  // namespace metamarch::io
