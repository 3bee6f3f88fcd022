// NRRD, versions 1 to 5: teem.sourceforge.net/nrrd/format.html.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/inflate.hpp"
#include "io/text_array.hpp"
#include "io/volume/data_files.hpp"
#include "io/volume/fields.hpp"
#include "io/volume/slicer_segments.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

/// Leaves `lines` at the data, or at the list of data files.
Fields readNrrdFields(Lines& lines, SlicerSegments& segments) {
  if (!lines.next().value_or("").starts_with("NRRD")) {
    fail("not a NRRD file: it does not start with 'NRRD'");
  }
  Fields fields;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (line->empty()) break;
    if (line->starts_with('#') || trim(*line).empty()) continue;
    const std::size_t colon = line->find(':');
    if (colon == std::string_view::npos) lines.fail("expected 'field: value', not " + quote(*line));
    if (line->substr(colon).starts_with(":=")) {  // A user's own key and value.
      segments.add(line->substr(0, colon), line->substr(colon + 2));
      continue;
    }
    fields.set(line->substr(0, colon), line->substr(colon + 1));
    if (fields.find("data file").value_or("").starts_with("LIST")) break;
  }
  return fields;
}

/// The first three parts of a vector; a fourth is time.
Vec3 parseVector(std::string_view text, std::string_view what) {
  const std::size_t size = splitWords(text, "(,)").size() == 4 ? 4 : 3;
  const std::vector<double> parts = parseNumbers(text, size, what);
  return {parts[0], parts[1], parts[2]};
}

/// An axis without a direction in space counts frames.
void placeByDirections(std::string_view text, StoredVolume& stored) {
  int role = 0;
  for (Axis& axis : stored.axes) {
    text = trim(text);
    if (text.starts_with("none")) {
      text.remove_prefix(4);
      continue;
    }
    const std::size_t end = text.find(')');
    if (end == std::string_view::npos) fail("'space directions' needs a vector for each axis");
    const Vec3 direction = parseVector(text.substr(0, end + 1), "a space direction");
    text.remove_prefix(end + 1);
    if (stored.axes.size() > 3 && (direction == Vec3{} || std::isnan(direction[0]))) continue;
    if (role == 3) continue;
    stored.setColumn(role, direction);
    axis.role = role++;
  }
}

/// The older way: each axis has a kind, a spacing and a range of its own.
void placeBySpacings(const Fields& fields, StoredVolume& stored) {
  const std::size_t count = stored.axes.size();
  const std::vector<double> unknown(count, std::nan(""));
  const std::vector<double> spacings = fields.numbers("spacings", unknown);
  const std::vector<double> mins = fields.numbers("axis mins", unknown);
  const std::vector<double> maxs = fields.numbers("axis maxs", unknown);
  auto kinds = splitWords(fields.find("kinds").value_or(""));
  auto centers =
      splitWords(fields.find("centers").value_or(fields.find("centerings").value_or("")));
  kinds.resize(count, "???");
  centers.resize(count, "???");
  const bool spaced = std::count_if(spacings.begin(), spacings.end(),
                                    [](double s) { return std::isfinite(s); }) == 3;
  int role = 0;
  for (std::size_t i = 0; i < count && role < 3; ++i) {
    const bool in_space =
        spaced ? std::isfinite(spacings[i]) : isOneOf(lowerCase(kinds[i]), "domain space ??? none");
    if (count > 3 && !in_space) continue;
    const bool cells = lowerCase(centers[i]) != "node";  // Teem and ITK take unknown for cell.
    const double steps = static_cast<double>(stored.axes[i].size) - (cells ? 0 : 1);
    double spacing = std::isnan(spacings[i]) ? (maxs[i] - mins[i]) / steps : spacings[i];
    if (std::isnan(spacing)) spacing = 1;
    stored.transform[role][role] = spacing;
    if (!std::isnan(mins[i])) stored.transform[role][3] = mins[i] + (cells ? spacing / 2 : 0);
    stored.axes[i].role = role++;
  }
}

std::string worldOf(std::string_view space) {
  const std::string key = keyOf(space);
  if (key.starts_with("ras") || key.starts_with("rightanteriorsuperior")) return "RAS";
  if (key.starts_with("las") || key.starts_with("leftanteriorsuperior")) return "LAS";
  if (key.starts_with("lps") || key.starts_with("leftposteriorsuperior")) return "LPS";
  return std::string(space);
}

StoredVolume describeNrrd(const Fields& fields) {
  StoredVolume stored;
  const std::optional<SampleType> scalar = scalarNamed(fields.require("type"));
  if (!scalar) fail("the type " + quote(fields.require("type")) + " is not a kind of number");
  stored.scalar = *scalar;
  stored.big_endian = lowerCase(fields.find("endian").value_or("")) == "big";
  for (const std::string_view size : splitWords(fields.require("sizes"))) {
    stored.axes.push_back({parseCount(size, "a size")});
  }
  if (parseCount(fields.require("dimension"), "'dimension'") != stored.axes.size()) {
    fail("'sizes' does not have as many numbers as 'dimension' says");
  }
  if (const auto directions = fields.find("space directions")) {
    placeByDirections(*directions, stored);
  } else {
    placeBySpacings(fields, stored);
  }
  if (const auto text = fields.find("space origin")) {
    const Vec3 origin = parseVector(*text, "'space origin'");
    if (!std::isnan(origin[0])) stored.setColumn(3, origin);
  }
  stored.world = worldOf(fields.find("space").value_or(""));
  const auto units =
      splitWords(fields.find("space units").value_or(fields.find("units").value_or("")), "\"");
  if (!units.empty()) stored.units = units[0];
  return stored;
}

Bytes decodeHex(std::string_view text, std::uint64_t size) {
  checkPromise(size, text.size() / 2, "bytes of samples");
  std::string digits(text);
  std::erase_if(digits, isSpace);
  std::string bytes(std::min<std::uint64_t>(size, digits.size() / 2), '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char* pair = &digits[2 * i];
    std::uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      fail(quote({pair, 2}) + " in the data is not hexadecimal");
    }
    bytes[i] = static_cast<char>(byte);
  }
  return Bytes(std::move(bytes));
}

/// From the bytes after the header, or a data file's, to `size` bytes of samples.
Bytes decode(const Fields& fields, SampleType scalar, Bytes bytes, std::uint64_t size) {
  for (std::int64_t line = fields.integer("line skip", 0); line > 0 && bytes.size() > 0; --line) {
    bytes = bytes.from(std::min(bytes.view().find('\n'), bytes.size()) + 1);
  }
  const std::int64_t skip = fields.integer("byte skip", 0);
  const std::string encoding = lowerCase(fields.require("encoding"));
  if (isOneOf(encoding, "gzip gz")) {  // Here the bytes to skip are unpacked ones.
    return skipBytes(skip < 0 ? unpack(bytes.view()) : unpack(bytes.view(), size + skip), skip,
                     size);
  }
  bytes = skipBytes(bytes, skip, size);
  std::string_view text = bytes.view();
  if (encoding == "raw") return bytes;
  if (encoding == "hex") return decodeHex(text, size);
  if (isOneOf(encoding, "ascii text txt")) {
    return takeTextArray(text, size / sizeOf(scalar), scalar);
  }
  fail("the encoding " + quote(encoding) + " is not supported; save it as raw, gzip or ascii");
}

}  // namespace

Reader openNrrd(const OpenFile& file) {
  Lines lines(file.bytes.view());
  SlicerSegments segments;
  const Fields fields = readNrrdFields(lines, segments);
  StoredVolume stored = describeNrrd(fields);
  if (isOneOf(lowerCase(fields.require("encoding")), "ascii text txt")) {
    stored.markParsed();
  } else if (sizeOf(stored.scalar) > 1 && !fields.find("endian")) {
    stored.warnings.emplace_back("the header has no 'endian'; took it to be little");
  }

  const auto decode_part = [&](const Bytes& bytes, std::uint64_t size) {
    return decode(fields, stored.scalar, bytes, size);
  };
  std::vector<std::filesystem::path> data_files;
  if (const auto field = fields.find("data file")) {
    data_files = listDataFiles(file.path, *field, lines, stored.axes.back().size);
    stored.data = joinDataFiles(data_files, stored.byteCount(), decode_part);
  } else {
    stored.data =
        decode_part(file.bytes.from(file.bytes.size() - lines.rest().size()), stored.byteCount());
  }
  Reader reader = volumeReader(std::move(stored));
  reader.data_files = std::move(data_files);
  segments.addTo(reader);
  return reader;
}

}  // namespace metamarch::io
