// Samples with no header: x fastest, little endian, and described by a name such as
// head_64x64x93_int16.raw or by the options.
#include <algorithm>

#include "io/failure.hpp"
#include "io/inflate.hpp"
#include "io/text.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

/// The last three numbers in the name that are joined by x.
std::vector<Axis> axesInName(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !isDigit(c) && c != 'x'; }, ' ');
  std::vector<Axis> axes;
  for (const std::string_view word : splitWords(name)) {
    const std::vector<std::string_view> sizes = splitWords(word, "x");
    if (sizes.size() != 3) continue;
    axes.clear();
    for (int i = 0; i < 3; ++i) axes.push_back({parseCount(sizes[i], "a size in the name"), i});
  }
  return axes;
}

}  // namespace

Reader openRaw(const OpenFile& file) {
  const std::string name = lowerCase(file.path.filename().string());
  StoredVolume stored;
  stored.axes = axesInName(name);
  if (const auto& dims = file.options.dims) {
    stored.axes.clear();
    for (int i = 0; i < 3; ++i) {
      stored.axes.push_back({static_cast<std::uint64_t>(std::max((*dims)[i], 0)), i});
    }
  }
  std::optional<SampleType> scalar;
  for (const std::string_view word : splitWords(name, "_-.")) {
    // A later word wins, so that "double_helix_8x8x8_uint8" is bytes.
    if (scalarNamed(word)) scalar = scalarNamed(word);
  }
  if (file.options.type) scalar = file.options.type;
  if (stored.axes.empty() || !scalar) {
    fail(std::string("a raw file does not say its ") + (stored.axes.empty() ? "size" : "type") +
             ": name it like head_64x64x93_int16.raw, or give both",
         {{Parameter::kDims, "64x64x93"}, {Parameter::kSampleType, "int16"}});
  }
  stored.scalar = *scalar;
  stored.data = name.ends_with(".gz") ? unpack(file.bytes.view()) : file.bytes;
  if (stored.data.size() != stored.byteCount()) {
    fail(std::string(stored.data.size() < stored.byteCount() ? "truncated" : "too long") +
             ": its size and type make " + std::to_string(stored.byteCount()) +
             " bytes, but it holds " + std::to_string(stored.data.size()) +
             "; check the name, or the size and type that were given",
         {{Parameter::kDims}, {Parameter::kSampleType}});
  }
  return volumeReader(std::move(stored));
}

}  // namespace metamarch::io
