// A file that is read in place, through memory.
//
// Touching a page that another program has meanwhile cut off the file raises SIGBUS, which ends the
// process. So the first mapping installs a handler. For a fault in one of these mappings it puts
// zeros in the file's place and notes the damage, and whoever has read the file asks afterwards.
// Any other fault goes to the handler that was there before.
#pragma once

#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <string_view>

namespace metamarch {

class MappedFile {
 public:
  /// Throws Error unless it is a regular file that can be read.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

  /// Lets go of its pages, so that they do not count as memory in use beside their copy.
  void evict() const;

  /// Throws Error if it has been cut short since it was opened. It may have grown.
  void checkWhole() const;

  /// If the address is in a mapped file, throws Error if that has been changed in any way.
  static void checkHolderOf(const void* address);

 private:
  struct Entry;
  static void onBusError(int signal, siginfo_t* info, void* context);

  std::filesystem::path path_;
  int descriptor_ = -1;
  struct stat opened_ {};
  std::string_view bytes_;
  Entry* entry_ = nullptr;
};

}  // namespace metamarch
