// A file that appears all at once, or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace metamarch::io {

/// Until commit, the bytes go to a file with no name, of which even a kill leaves nothing. On a
/// file system without those, they go to a hidden file beside the target.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);

  /// For another program to write through.
  int descriptor() const { return descriptor_; }

  /// Moves to where the next bytes will go, counted from the start.
  void seek(std::uint64_t offset);

  /// Waits until the bytes are on the disk.
  void sync();

  /// Puts the file in the target's place, with the permissions of any file that it replaces.
  void commit();

 private:
  std::filesystem::path path_;    ///< As the user gave it, for messages.
  std::filesystem::path target_;  ///< With symbolic links followed, so that they stay links.
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool named_ = false;  ///< Whether `temporary_` exists.
};

}  // namespace metamarch::io
