// Houdini's classic binary geometry, version 5, as Partio and SPlisHSPlasH write it. All is big
// endian:
//
//   "BgeoV" 5 | 8 counts | each point attribute's name, size, type and default | the points | the
//   rest
//
// A point is x, y, z and w, and then its attributes, in four bytes for each value.
#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/particles/column_roles.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

class BgeoStream {
 public:
  explicit BgeoStream(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::uint64_t size) {
    checkPromise(size, rest_.size(), "more bytes");
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }
  std::uint32_t integer() { return loadAs<std::uint32_t>(take(4).data(), true); }
  /// Two bytes, or two of all ones and then four.
  std::uint32_t length() {
    const auto value = loadAs<std::uint16_t>(take(2).data(), true);
    return value == 0xffff ? integer() : value;
  }
  std::string_view text() { return take(length()); }

 private:
  std::string_view rest_;
};

struct BgeoAttribute {
  std::string_view name;
  std::uint64_t offset;  ///< Within a point.
  std::uint32_t size;
  SampleType scalar;
};

BgeoAttribute takeAttribute(BgeoStream& stream, std::uint64_t offset) {
  enum Type { kFloat = 0, kInteger = 1, kStringIndex = 4, kVector = 5 };
  const std::string_view name = stream.text();
  const std::uint32_t size = stream.length();
  const std::uint32_t type = stream.integer() & 0xffff;  // The upper half says how it transforms.
  if (type == kStringIndex) {
    for (std::uint32_t strings = stream.integer(); strings > 0; --strings) stream.text();
  } else if (type == kFloat || type == kInteger || type == kVector) {
    stream.take(std::uint64_t{4} * size);
  } else {
    fail("the attribute " + quote(name) + " has the unknown type " + std::to_string(type));
  }
  return {name, offset, size,
          type == kFloat || type == kVector ? SampleType::kFloat32 : SampleType::kInt32};
}

}  // namespace

Reader openBgeo(const OpenFile& file) {
  if (file.bytes.view().starts_with("\x7f"))
    fail("this is the newer .bgeo of Houdini 12 on, which is not read; save it as .bhclassic");
  BgeoStream stream(file.bytes.view());
  if (stream.take(5) != "BgeoV" || stream.integer() != 5)
    fail("not a classic .bgeo file: it does not start with 'BgeoV' and version 5");
  const std::uint64_t count = stream.integer();
  stream.take(12);
  const std::uint32_t attribute_count = stream.integer();
  stream.take(12);
  checkLimit(attribute_count, kMaxColumns, "attributes");
  std::vector<BgeoAttribute> attributes;
  std::uint64_t stride = 16;
  while (attributes.size() < attribute_count)
    stride += std::uint64_t{4} * attributes.emplace_back(takeAttribute(stream, stride)).size;
  const std::string_view points = stream.take(saturatingProduct(count, stride));

  const auto column = [&](std::uint64_t offset, SampleType scalar = SampleType::kFloat32) {
    return Column{points.data() + std::min(offset, points.size()), stride, scalar, true};
  };
  ParticleColumns columns{count, {column(0), column(4), column(8)}};
  std::vector<std::string> names;
  for (const auto& [name, offset, size, scalar] : attributes) {
    names.emplace_back(name);
    if (size > 0)
      columns.adopt(name, size, file.wanted, [&, at = offset, type = scalar](std::size_t part) {
        return column(at + 4 * part, type);
      });
  }
  Reader reader = readerOf({particlesFrom(columns)});
  reader.arrays = std::move(names);
  return reader;
}

}  // namespace metamarch::io
