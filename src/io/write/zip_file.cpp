#include "io/write/zip_file.hpp"

#include <minizip/zip.h>
#include <zlib.h>

#include <new>
#include <utility>

#include "metamarch/error.hpp"

namespace metamarch::io {

ZipPiece::ZipPiece(std::string_view bytes) : size(bytes.size()) {
  if (bytes.empty()) return;
  constexpr int kNoHeader = -MAX_WBITS;
  constexpr int kMemoryLevel = 8;
  constexpr std::size_t kPadding = 16;  // deflateBound leaves out what a flush adds.
  deflated.resize(deflateBound(nullptr, size) + kPadding);
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kNoHeader, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = size;
  stream.next_out = reinterpret_cast<Bytef*>(deflated.data());
  stream.avail_out = deflated.size();
  crc = crc32_z(0, stream.next_in, size);
  deflate(&stream, Z_SYNC_FLUSH);
  deflateEnd(&stream);
  deflated.resize(stream.total_out);
}

/// What MiniZip calls in place of stdio. It goes back to fill in each entry's header.
struct ZipFile::Stream {
  template <class Work>
  static bool attempt(ZipFile& zip, const Work& work) {
    try {
      if (!zip.failure_) work();
    } catch (...) {
      zip.failure_ = std::current_exception();
    }
    return !zip.failure_;
  }

  static uLong write(void* self, void* /*stream*/, const void* bytes, uLong size) {
    ZipFile& zip = *static_cast<ZipFile*>(self);
    zip.position_ += size;
    const std::string_view text(static_cast<const char*>(bytes), size);
    return attempt(zip, [&] { zip.file_.write(text); }) ? size : 0;
  }

  static long seek(void* self, void* /*stream*/, ZPOS64_T offset, int origin) {
    ZipFile& zip = *static_cast<ZipFile*>(self);
    if (origin != ZLIB_FILEFUNC_SEEK_SET) return -1;  // Only reading an old archive needs others.
    zip.position_ = offset;
    return attempt(zip, [&] { zip.file_.seek(offset); }) ? 0 : -1;
  }

  static ZPOS64_T tell(void* self, void* /*stream*/) {
    return static_cast<ZipFile*>(self)->position_;
  }
};

ZipFile::ZipFile(OutputFile& file) : file_(file) {
  zlib_filefunc64_def functions{};
  functions.zopen64_file = [](void* self, const void*, int) { return self; };
  functions.zwrite_file = Stream::write;
  functions.ztell64_file = Stream::tell;
  functions.zseek64_file = Stream::seek;
  functions.zclose_file = [](void*, void*) { return 0; };
  functions.opaque = this;
  archive_ = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  if (archive_ == nullptr) throw std::bad_alloc();
}

ZipFile::~ZipFile() {
  if (archive_ != nullptr) zipClose(archive_, nullptr);
}

void ZipFile::check(int status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status == ZIP_OK) return;
  throw Error(Error::Kind::kIo, "cannot write a zip archive: error " + std::to_string(status));
}

void ZipFile::beginEntry(const char* name, std::uint64_t most_bytes) {
  zip_fileinfo info{};
  info.dosDate = 0x21 << 16;  // 1 January 1980, the first that zip can hold.
  constexpr int kAlreadyDeflated = 1;
  const int zip64 = most_bytes >= 0xffffffff ? 1 : 0;
  check(zipOpenNewFileInZip2_64(archive_, name, &info, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                                Z_BEST_SPEED, kAlreadyDeflated, zip64));
  entry_size_ = 0;
  entry_crc_ = 0;
}

void ZipFile::write(const ZipPiece& piece) {
  if (piece.size == 0) return;
  check(zipWriteInFileInZip(archive_, piece.deflated.data(), piece.deflated.size()));
  entry_crc_ = crc32_combine(entry_crc_, piece.crc, static_cast<z_off_t>(piece.size));
  entry_size_ += piece.size;
}

void ZipFile::endEntry() {
  constexpr std::string_view kEmptyLastBlock("\3\0", 2);
  check(zipWriteInFileInZip(archive_, kEmptyLastBlock.data(), kEmptyLastBlock.size()));
  check(zipCloseFileInZipRaw64(archive_, entry_size_, entry_crc_));
}

void ZipFile::addEntry(const char* name, std::string_view bytes) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  beginEntry(name, bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += kPieceBytes) {
    write(ZipPiece(bytes.substr(at, kPieceBytes)));
  }
  endEntry();
}

void ZipFile::finish() {
  check(zipClose(std::exchange(archive_, nullptr), nullptr));
}

}  // namespace metamarch::io
