// NumPy's .npy, versions 1 to 3 (numpy.lib.format): a volume, or N x 3 or N x 4 particles.
#include <algorithm>
#include <map>

#include "io/failure.hpp"
#include "io/particles/particle_columns.hpp"
#include "io/text.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

struct Array {
  Bytes data;
  SampleType scalar{};
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
  std::string shape_text;
  std::string_view type_text;
};

/// The header is a Python dictionary. Returns what follows a key's colon.
std::string_view valueOf(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail("the header has no " + quote(key));
  return trim(header.substr(colon + 1));
}

void parseType(std::string_view value, Array& array) {
  if (value.starts_with('[')) fail("it holds records, not numbers; save a plain array");
  const std::vector<std::string_view> words = splitWords(value, "'\"");
  std::string_view code = words.empty() ? "" : words[0];
  const std::string_view whole = code;
  array.big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  using enum SampleType;
  constexpr std::pair<std::string_view, SampleType> kCodes[] = {
      {"b1", kUint8}, {"u1", kUint8},   {"i1", kInt8},    {"u2", kUint16},
      {"i2", kInt16}, {"u4", kUint32},  {"i4", kInt32},   {"u8", kUint64},
      {"i8", kInt64}, {"f2", kFloat16}, {"f4", kFloat32}, {"f8", kFloat64}};
  const auto* found = std::find_if(std::begin(kCodes), std::end(kCodes),
                                   [&](const auto& entry) { return entry.first == code; });
  if (found == std::end(kCodes)) {
    fail("the type " + quote(whole) + " is not supported; save booleans, integers or floats");
  }
  array.scalar = found->second;
}

Array readHeader(const Bytes& file) {
  const std::string_view bytes = file.view();
  if (!bytes.starts_with("\x93NUMPY")) fail("not a .npy file: it does not start with '\\x93NUMPY'");
  if (bytes.size() < 12) fail("truncated: the file ends in its header");
  if (bytes[6] < 1 || bytes[6] > 3) fail("unknown .npy version " + std::to_string(bytes[6]));
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const std::size_t length = bytes[6] == 1 ? loadAs<std::uint16_t>(&bytes[8], false)
                                           : loadAs<std::uint32_t>(&bytes[8], false);
  checkPromise(start + length, bytes.size(), "bytes of header");
  const std::string_view header = bytes.substr(start, length);

  Array array;
  array.data = file.from(start + length);
  array.type_text = valueOf(header, "descr");
  array.fortran_order = valueOf(header, "fortran_order").starts_with("True");
  std::string_view shape = valueOf(header, "shape");
  shape = shape.substr(0, shape.find(')') + 1);
  array.shape_text = quote(shape);
  for (const std::string_view size : splitWords(shape, "(,)L")) {  // Python 2 wrote "64L".
    array.shape.push_back(parseCount(size, "a size in the shape"));
  }
  return array;
}

Array readArray(const Bytes& file) {
  Array array = readHeader(file);
  parseType(array.type_text, array);
  return array;
}

/// Of an array with one or two axes.
Column columnOfArray(const Array& array, std::size_t index) {
  const std::size_t size = sizeOf(array.scalar);
  const std::uint64_t count = array.shape[0];
  const std::uint64_t width = array.shape.size() > 1 ? array.shape[1] : 1;
  checkPromise(saturatingProduct(count, width * size), array.data.size(), "bytes of particles");
  return {array.data.data() + index * size * (array.fortran_order ? count : 1),
          size * (array.fortran_order ? 1 : width), array.scalar, array.big_endian};
}

Reader openParticles(const Array& array, const WantedArrays& wanted,
                     std::span<const NpyBeside> others) {
  const auto column = [&](std::size_t i) { return columnOfArray(array, i); };
  ParticleColumns columns{array.shape[0], {column(0), column(1), column(2)}};
  if (array.shape[1] == 4) columns.radius = column(3);
  std::map<const NpyBeside*, Array> read;
  for (const NpyBeside& other : others) {
    const std::vector<std::uint64_t>& shape = other.shape;
    if (shape.empty() || shape.size() > 2 || shape[0] != columns.count) continue;
    columns.adopt(other.name, shape.size() > 1 ? shape[1] : 1, wanted, [&](std::size_t i) {
      if (!read.contains(&other)) read[&other] = readArray(other.contents());
      return columnOfArray(read[&other], i);
    });
  }
  return readerOf({particlesFrom(columns)});
}

}  // namespace

std::vector<std::uint64_t> shapeOfNpy(const Bytes& bytes) {
  const Array array = readHeader(bytes);
  const std::size_t kind = array.type_text.find_first_not_of("'\"<>|=");
  const bool numbers =
      kind != std::string_view::npos && isOneOf(array.type_text.substr(kind, 1), "b u i f");
  return numbers ? array.shape : std::vector<std::uint64_t>();
}

Reader openNpy(const OpenFile& file) {
  return openNpyAmong(file, {});
}

Reader openNpyAmong(const OpenFile& file, std::span<const NpyBeside> others) {
  Array array = readArray(file.bytes);
  if (array.shape.size() == 2 && (array.shape[1] == 3 || array.shape[1] == 4)) {
    return openParticles(array, file.wanted, others);
  }
  if (array.shape.size() > 3) std::erase(array.shape, 1);  // Axes for a batch or a channel.
  if (array.shape.size() != 3 && array.shape.size() != 4) {
    fail("the shape " + array.shape_text + " is neither a volume (X, Y, Z) nor particles (N, 3) " +
         "or (N, 4)");
  }
  StoredVolume stored;
  stored.data = array.data;
  stored.scalar = array.scalar;
  stored.big_endian = array.big_endian;
  if (array.shape.size() == 4) {
    stored.axes.push_back({array.shape[0]});
    stored.warnings.emplace_back("it has four axes; took the first to count frames");
  }
  if (array.shape.size() == 3 && array.shape[1] >= 16 && array.shape[2] == 3) {
    stored.warnings.emplace_back(
        "took the shape " + array.shape_text +
        " for a volume; if it is frames of particles, save each to a numbered file");
  }
  for (int i = 0; i < 3; ++i) stored.axes.push_back({array.shape[array.shape.size() - 3 + i], i});
  if (!array.fortran_order) std::reverse(stored.axes.begin(), stored.axes.end());
  return volumeReader(std::move(stored));
}

}  // namespace metamarch::io
