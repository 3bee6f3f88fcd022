#include "io/write/record_writer.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "io/bytes.hpp"

namespace metamarch::io {
namespace {

// A batch is small enough to be still in the cache when the kernel copies it.
constexpr std::size_t kChunkBytes = std::size_t{256} << 10;
constexpr std::size_t kChunks = 8;

struct Batch {
  std::shared_ptr<char> memory = allocate(kChunks * kChunkBytes);
  std::array<std::string_view, kChunks> chunks{};
  std::array<ZipPiece, kChunks> pieces{};
};

}  // namespace

void RecordWriter::text(std::string_view bytes) {
  if (zip_ != nullptr) return zip_->write(ZipPiece(bytes));
  file_->write(bytes);
}

void RecordWriter::chunks(std::size_t count, std::size_t max_size,
                          const std::function<char*(std::size_t, std::size_t, char*)>& encode) {
  const std::size_t per_chunk = kChunkBytes / max_size;
  const std::size_t per_batch = per_chunk * kChunks;
  const auto fill = [&](Batch& batch, std::size_t start) {
    parallelFor(kChunks, [&](std::size_t i) {
      const std::size_t first = std::min(start + i * per_chunk, count);
      char* out = batch.memory.get() + i * kChunkBytes;
      batch.chunks[i] = {out, encode(first, std::min(first + per_chunk, count), out)};
      if (zip_ != nullptr) batch.pieces[i] = ZipPiece(batch.chunks[i]);
    });
  };
  Batch ready;
  Batch next;
  fill(ready, 0);
  for (std::size_t start = 0; start < count; start += per_batch) {
    const auto write = [&] {
      for (std::size_t i = 0; i < kChunks; ++i) {
        zip_ != nullptr ? zip_->write(ready.pieces[i]) : file_->write(ready.chunks[i]);
      }
    };
    parallelInvoke(write, [&] { fill(next, start + per_batch); });
    std::swap(ready, next);
    written_ += std::min(per_batch, count - start);
    if (progress_) progress_(static_cast<double>(written_) / static_cast<double>(expected_));
  }
}

}  // namespace metamarch::io
