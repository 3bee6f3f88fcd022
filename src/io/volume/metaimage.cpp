// MetaImage (.mha, and .mhd with data files), as ITK's MetaIO documentation describes it.
#include <algorithm>

#include "io/inflate.hpp"
#include "io/text_array.hpp"
#include "io/volume/data_files.hpp"
#include "io/volume/fields.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

constexpr std::string_view kMetaKeys =
    "NDims DimSize ElementType ElementNumberOfChannels ElementSpacing ElementSize HeaderSize "
    "Position Offset Origin ImagePosition Orientation Rotation TransformMatrix DistanceUnits "
    "BinaryData ElementByteOrderMSB BinaryDataByteOrderMSB CompressedData "
    "ElementToIntensityFunctionSlope ElementToIntensityFunctionOffset ElementDataFile";

/// Leaves `lines` after ElementDataFile, which is always the last field. Keys are case-sensitive,
/// so a user's own `origin` is not `Origin`, unless the whole header was written in another case.
Fields readMetaImageFields(Lines& lines) {
  Fields exact;
  Fields loose;
  while (!loose.find("ElementDataFile")) {
    const std::optional<std::string_view> line = lines.nextFilled();
    if (!line) fail("truncated: the header ends before 'ElementDataFile'");
    if (line->starts_with('#') || line->starts_with("//")) continue;
    const std::size_t sign = line->find_first_of("=:");
    if (sign == std::string_view::npos) lines.fail("expected 'Field = value', not " + quote(*line));
    const std::string_view name = trim(line->substr(0, sign));
    loose.set(name, line->substr(sign + 1));
    if (isOneOf(name, kMetaKeys)) exact.set(name, line->substr(sign + 1));
  }
  const auto has = [&](std::string_view name) { return exact.find(name).has_value(); };
  return std::ranges::all_of(splitWords("NDims DimSize ElementType ElementDataFile"), has) ? exact
                                                                                           : loose;
}

/// The first of some synonyms that the header has. They are in the order of MetaIO's precedence.
std::string_view firstOf(const Fields& fields, std::string_view names) {
  std::string_view name = takeWord(names);
  while (!fields.find(name) && !names.empty()) name = takeWord(names);
  return name;
}

bool isTrue(const Fields& fields, std::string_view name, bool fallback) {
  return fields.find(name) ? isOneOf(lowerCase(*fields.find(name)), "true t 1") : fallback;
}

SampleType scalarOfElement(std::string_view type) {
  std::string key = keyOf(type);
  if (key.starts_with("met")) key.erase(0, 3);
  if (key.ends_with("array")) key.resize(key.size() - 5);
  if (key == "long") return SampleType::kInt32;
  if (key == "ulong") return SampleType::kUint32;
  if (const std::optional<SampleType> scalar = scalarNamed(key)) return *scalar;
  fail("the ElementType " + quote(type) + " is not a kind of number");
}

StoredVolume describeMetaImage(const Fields& fields) {
  StoredVolume stored;
  stored.scalar = scalarOfElement(fields.require("ElementType"));
  stored.big_endian =
      isTrue(fields, firstOf(fields, "BinaryDataByteOrderMSB ElementByteOrderMSB"), false);
  const std::size_t rank = parseCount(fields.require("NDims"), "NDims");
  const std::vector<std::string_view> sizes = splitWords(fields.require("DimSize"));
  if (rank < 3 || rank > 10) fail("a volume needs 3 axes, but NDims is " + std::to_string(rank));
  if (sizes.size() != rank) fail("DimSize does not have as many numbers as NDims says");
  stored.axes = {{parseCount(fields.find("ElementNumberOfChannels").value_or("1"), "channels")}};
  for (std::size_t i = 0; i < rank; ++i) {
    stored.axes.push_back(
        {parseCount(sizes[i], "DimSize"), std::min(static_cast<int>(i), Axis::kFrames)});
  }

  std::vector<double> identity(rank * rank);
  for (std::size_t i = 0; i < rank; ++i) identity[i * rank + i] = 1;
  const std::vector<double> directions =
      fields.numbers(firstOf(fields, "TransformMatrix Rotation Orientation"), identity);
  const std::vector<double> spacing =
      fields.numbers(firstOf(fields, "ElementSpacing ElementSize"), std::vector(rank, 1.0));
  // Each axis's direction is written in one piece.
  for (std::size_t i = 0; i < 3; ++i) stored.setColumn(i, {&directions[i * rank], 3}, spacing[i]);
  stored.setColumn(3, fields.numbers(firstOf(fields, "ImagePosition Origin Offset Position"),
                                     std::vector(rank, 0.0)));
  stored.value_scale = fields.numbers("ElementToIntensityFunctionSlope", {1})[0];
  stored.value_offset = fields.numbers("ElementToIntensityFunctionOffset", {0})[0];
  stored.world = "LPS";  // AnatomicalOrientation only restates the directions.
  stored.units = fields.find("DistanceUnits").value_or("mm");
  return stored;
}

}  // namespace

Reader openMetaImage(const OpenFile& file) {
  Lines lines(file.bytes.view());
  const Fields fields = readMetaImageFields(lines);
  StoredVolume stored = describeMetaImage(fields);
  const bool binary = isTrue(fields, "BinaryData", true);
  if (!binary) stored.markParsed();
  const auto decode = [&](const Bytes& bytes, std::uint64_t size) {
    Bytes data = skipBytes(bytes, fields.integer("HeaderSize", 0), size);
    std::string_view view = data.view();
    if (!binary) return takeTextArray(view, size / sizeOf(stored.scalar), stored.scalar);
    return isTrue(fields, "CompressedData", false) ? unpack(view, size) : data;
  };

  const std::string_view place = fields.require("ElementDataFile");
  std::vector<std::filesystem::path> data_files;
  if (lowerCase(place) == "local") {
    // A HeaderSize counts from the start of the file.
    const std::size_t header =
        fields.integer("HeaderSize", 0) > 0 ? 0 : file.bytes.size() - lines.rest().size();
    stored.data = decode(file.bytes.from(header), stored.byteCount());
  } else {
    data_files = listDataFiles(file.path, place, lines, stored.axes.back().size);
    stored.data = joinDataFiles(data_files, stored.byteCount(), decode);
  }
  Reader reader = volumeReader(std::move(stored));
  reader.data_files = std::move(data_files);
  return reader;
}

}  // namespace metamarch::io
