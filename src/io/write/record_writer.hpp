// What the mesh formats share: records are encoded in parallel and written in order.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstring>
#include <functional>
#include <string_view>

#include "io/write/output_file.hpp"
#include "io/write/zip_file.hpp"
#include "metamarch/io.hpp"

namespace metamarch::io {

/// Copies a value's bytes, and returns their end.
template <class T>
char* put(char* out, const T& value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

inline char* putText(char* out, std::string_view text) {
  return std::ranges::copy(text, out).out;
}

constexpr std::size_t kMaxDigits = 25;  // "-2.2250738585072014e-308"

/// The shortest digits that read back exactly.
template <class Number>
char* putNumber(char* out, Number number) {
  return std::to_chars(out, out + kMaxDigits, number).ptr;
}

/// The corners of the quad whose halves are triangles 2 i and 2 i + 1.
inline std::array<std::uint32_t, 4> quadAt(const Mesh& mesh, std::size_t i) {
  const auto [a, b, c] = mesh.triangles[2 * i];
  return {a, b, c, mesh.triangles[2 * i + 1][2]};
}

class RecordWriter {
 public:
  RecordWriter(OutputFile& file, const Progress& progress) : file_(&file), progress_(progress) {}
  /// Writes into the entry that has been begun.
  RecordWriter(ZipFile& zip, const Progress& progress) : zip_(&zip), progress_(progress) {}

  /// How many records will be written in all, for the progress.
  void expect(std::size_t records) { expected_ = records; }

  void text(std::string_view bytes);

  /// `encode(i, out)` writes record i, of at most `max_size` bytes, and returns its end.
  template <class Encode>
  void records(std::size_t count, std::size_t max_size, const Encode& encode) {
    chunks(count, max_size, [&](std::size_t first, std::size_t last, char* out) {
      for (std::size_t i = first; i < last; ++i) out = encode(i, out);
      return out;
    });
  }

 private:
  void chunks(std::size_t count, std::size_t max_size,
              const std::function<char*(std::size_t, std::size_t, char*)>& encode);

  OutputFile* file_ = nullptr;
  ZipFile* zip_ = nullptr;
  const Progress& progress_;
  std::size_t expected_ = 1;
  std::size_t written_ = 0;
};

void write3mf(const Mesh& mesh, bool one_object, OutputFile& file, const Progress& progress);
void writeGlb(const Mesh& mesh, RecordWriter& writer);
void writeObj(const Mesh& mesh, bool quads, RecordWriter& writer);
void writePly(const Mesh& mesh, bool quads, RecordWriter& writer);
void writeStl(const Mesh& mesh, RecordWriter& writer);

}  // namespace metamarch::io
