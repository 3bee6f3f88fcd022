// What the mesh formats share: records are encoded in parallel and written in order.
#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <string_view>

#include "io/write/output_file.hpp"
#include "metamarch/mesh.hpp"

namespace metamarch::io {

/// Copies a value's bytes, and returns their end.
template <class T>
char* put(char* out, const T& value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

class RecordWriter {
 public:
  RecordWriter(OutputFile& file, const Progress& progress) : file_(file), progress_(progress) {}

  /// How many records will be written in all, for the progress.
  void expect(std::size_t records) { expected_ = records; }

  void text(std::string_view bytes) { file_.write(bytes); }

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

  OutputFile& file_;
  const Progress& progress_;
  std::size_t expected_ = 1;
  std::size_t written_ = 0;
};

/// An attribute's name as one word of printable ASCII, which is all that a header can hold.
std::string attributeWord(const Attribute& attribute);

void writeGlb(const Mesh& mesh, RecordWriter& writer);
void writeObj(const Mesh& mesh, RecordWriter& writer);
void writePly(const Mesh& mesh, RecordWriter& writer);
void writeStl(const Mesh& mesh, RecordWriter& writer);

}  // namespace metamarch::io
