// A zip archive, whose entries are compressed in pieces on any number of threads.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "io/write/output_file.hpp"

namespace metamarch::io {

/// A run of an entry's bytes, deflated on its own and padded to a whole byte. Such runs can be laid
/// end to end to make one stream, as Adler's pigz does.
struct ZipPiece {
  ZipPiece() = default;
  explicit ZipPiece(std::string_view bytes);

  std::string deflated;
  std::uint64_t size = 0;  ///< Before deflating, like `crc`.
  std::uint32_t crc = 0;
};

/// It holds no dates, so the same entries give the same bytes.
class ZipFile {
 public:
  explicit ZipFile(OutputFile& file);
  ZipFile(const ZipFile&) = delete;
  ZipFile& operator=(const ZipFile&) = delete;
  ~ZipFile();

  /// `most_bytes` must be no less than the entry's size: past 4 GiB it needs a longer header.
  void beginEntry(const char* name, std::uint64_t most_bytes);
  void write(const ZipPiece& piece);
  void endEntry();

  void addEntry(const char* name, std::string_view bytes);

  /// Writes the directory.
  void finish();

 private:
  struct Stream;
  void check(int status) const;

  OutputFile& file_;
  void* archive_ = nullptr;
  std::uint64_t position_ = 0;
  std::exception_ptr failure_;  ///< Of the file. It cannot be thrown through MiniZip, which is C.
  std::uint64_t entry_size_ = 0;
  std::uint32_t entry_crc_ = 0;
};

}  // namespace metamarch::io
