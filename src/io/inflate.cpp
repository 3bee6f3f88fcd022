#include "io/inflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "io/failure.hpp"
#include "io/limits.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kChunk = std::size_t{1} << 20;
constexpr std::uint64_t kBestRatio = 1032;  // Deflate cannot pack tighter than this.
constexpr std::string_view kUnit = "bytes once unpacked";

class Inflater {
 public:
  Inflater(std::string_view packed, Wrapping wrapping) : rest_(packed) {
    constexpr int kGzipOrZlib = 32;
    const int window = wrapping == Wrapping::kNone ? -MAX_WBITS : MAX_WBITS + kGzipOrZlib;
    if (inflateInit2(&stream_, window) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  /// Returns less than `size` only at the end of a sound stream.
  std::size_t read(char* out, std::size_t size) {
    std::size_t done = 0;
    while (done < size && !ended_) {
      const auto offered = static_cast<uInt>(std::min(rest_.size(), kChunk));
      const auto room = static_cast<uInt>(std::min(size - done, kChunk));
      stream_.next_in = reinterpret_cast<const Bytef*>(rest_.data());
      stream_.avail_in = offered;
      stream_.next_out = reinterpret_cast<Bytef*>(out + done);
      stream_.avail_out = room;
      const int status = inflate(&stream_, Z_NO_FLUSH);
      rest_.remove_prefix(offered - stream_.avail_in);
      done += room - stream_.avail_out;
      if (status == Z_STREAM_END) {
        ended_ = !isGzip(rest_);  // bgzip and `cat` write several members.
        inflateReset(&stream_);
      } else if (status == Z_BUF_ERROR) {
        fail("truncated: the compressed data stops before its end");
      } else if (status != Z_OK) {
        fail(std::string("the compressed data is damaged: ") +
             (stream_.msg != nullptr ? stream_.msg : zError(status)));
      }
    }
    return done;
  }

 private:
  z_stream stream_{};
  std::string_view rest_;
  bool ended_ = false;
};

}  // namespace

bool isGzip(std::string_view bytes) {
  return bytes.starts_with("\x1f\x8b\x08");
}

std::string unpackStart(std::string_view packed, std::size_t size, Wrapping wrapping) {
  std::string start(size, '\0');
  start.resize(Inflater(packed, wrapping).read(start.data(), size));
  return start;
}

Bytes unpack(std::string_view packed, std::optional<std::uint64_t> promised, Wrapping wrapping) {
  if (promised) checkPromise(*promised, saturatingProduct(packed.size(), kBestRatio), kUnit);
  const std::uint64_t wanted = promised.value_or(kMaxFileBytes);
  Inflater inflater(packed, wrapping);
  std::unique_ptr<char, void (*)(void*)> memory(nullptr, std::free);
  std::size_t size = 0;
  for (std::size_t capacity = 0; size == capacity && size < wanted;) {
    capacity = std::min<std::uint64_t>(capacity + capacity / 2 + kChunk, wanted);
    checkFitsInMemory(capacity - size);
    char* old = memory.release();  // realloc moves large blocks without copying them.
    char* grown = static_cast<char*>(std::realloc(old, capacity));
    memory.reset(grown != nullptr ? grown : old);
    if (grown == nullptr) throw std::bad_alloc();
    size += inflater.read(grown + size, capacity - size);
  }
  if (promised) checkPromise(*promised, size, kUnit);
  inflater.read(allocate(kChunk).get(), kChunk);  // Reads past any padding, to the checksum.
  const std::string_view view(memory.get(), size);
  return {std::move(memory), view};
}

}  // namespace metamarch::io
