// VTK's XML formats. Each binary array is a header of sizes and then its bytes, which may be in
// zlib blocks. Both may be in base64, in the array's own element or in a section at the file's end.
#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "io/failure.hpp"
#include "io/inflate.hpp"
#include "io/text.hpp"
#include "io/text_array.hpp"
#include "io/vtk/vtk_file.hpp"

namespace metamarch::io {
namespace {

/// The bytes of an array, as they are or out of base64. Writers differ in whether they pad between
/// the header and the data, so each group of four letters is decoded on its own.
class ArrayStream {
 public:
  ArrayStream(Bytes source, bool base64) : source_(std::move(source)), base64_(base64) {}

  Bytes take(std::uint64_t size) {
    checkPromise(size, source_.size() + pending_.size(), "bytes in an array");
    if (!base64_) return std::exchange(source_, source_.from(size)).first(size);
    std::string bytes = std::move(pending_);
    bytes.reserve(size + 3);
    std::string_view text = source_.view();
    while (bytes.size() < size) decodeGroup(text, bytes);
    source_ = source_.from(source_.size() - text.size());
    pending_ = bytes.substr(size);
    bytes.resize(size);
    return Bytes(std::move(bytes));
  }

 private:
  static void decodeGroup(std::string_view& text, std::string& bytes) {
    static constexpr auto kValues = [] {
      constexpr std::string_view kLetters =
          "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
      std::array<int, 256> values{};
      values.fill(-1);
      for (int i = 0; i < 64; ++i) values[static_cast<unsigned char>(kLetters[i])] = i;
      values['='] = 0;
      return values;
    }();
    std::uint32_t bits = 0;
    int padding = 0;
    for (int letters = 0; letters < 4; text.remove_prefix(1)) {
      if (text.empty()) fail("truncated: an array ends before its last value");
      const int value = kValues[static_cast<unsigned char>(text[0])];
      if (value < 0 && isSpace(text[0])) continue;
      if (value < 0) fail(quote(text.substr(0, 1)) + " in an array is not base64");
      bits = bits << 6 | static_cast<std::uint32_t>(value);
      padding += text[0] == '=';
      ++letters;
    }
    for (int i = 0; i < 3 - padding; ++i) bytes += static_cast<char>(bits >> (16 - 8 * i));
  }

  Bytes source_;
  bool base64_;
  std::string pending_;  ///< Decoded, but not yet asked for.
};

/// What the root element says of every binary array.
struct Packing {
  bool big_endian;
  bool wide_sizes;
  std::string compressor;

  std::uint64_t takeSize(ArrayStream& stream) const {
    const Bytes bytes = stream.take(wide_sizes ? 8 : 4);
    return wide_sizes ? loadAs<std::uint64_t>(bytes.data(), big_endian)
                      : loadAs<std::uint32_t>(bytes.data(), big_endian);
  }

  /// With compression the header is the number of blocks, the size of each, that of the last, and
  /// then each one's packed size.
  Bytes read(ArrayStream stream, std::uint64_t size) const {
    if (compressor.empty()) {
      checkPromise(size, takeSize(stream), "bytes in an array");
      return stream.take(size);
    }
    if (compressor != "vtkZLibDataCompressor")
      fail("it is compressed by " + quote(compressor) +
           "; save it with zlib, or with no compression");
    const std::uint64_t blocks = takeSize(stream);
    const std::uint64_t block_size = takeSize(stream);
    takeSize(stream);
    std::vector<std::uint64_t> packed_sizes;
    while (packed_sizes.size() < blocks) packed_sizes.push_back(takeSize(stream));
    std::string bytes;
    for (const std::uint64_t packed : packed_sizes) {
      const Bytes block =
          unpack(stream.take(packed).view(), std::min(block_size, size - bytes.size()));
      if (bytes.size() + block.size() > bytes.capacity()) checkFitsInMemory(2 * bytes.size());
      bytes += block.view();
    }
    checkPromise(size, bytes.size(), "bytes in an array");
    return Bytes(std::move(bytes));
  }
};

class XmlParser {
 public:
  explicit XmlParser(const Bytes& bytes) {
    // Raw bytes in the last section would not be XML, so the document is closed before them.
    std::string_view text = bytes.view();
    if (!trim(text).ends_with("</VTKFile>"))
      fail("truncated, or not a VTK XML file: it does not end in '</VTKFile>'");
    std::string closed;
    if (const std::size_t section = text.find("<AppendedData"); section != std::string_view::npos) {
      const std::size_t mark = text.find('_', text.find('>', section));
      if (mark == std::string_view::npos) fail("the appended data does not start with '_'");
      appended_ = bytes.from(mark + 1);
      text = closed.append(text.substr(0, mark)).append("</AppendedData></VTKFile>");
    }
    const pugi::xml_parse_result result = document_->load_buffer(text.data(), text.size());
    if (!result)
      fail(std::string("damaged XML at byte ") + std::to_string(result.offset) + ": " +
           result.description());
    root_ = document_->child("VTKFile");
    packing_ = {attribute(root_, "byte_order") == "BigEndian",
                attribute(root_, "header_type") == "UInt64",
                std::string(attribute(root_, "compressor"))};
  }

  VtkFile parse() const {
    const std::string type(attribute(root_, "type"));
    if (!isOneOf(type, "ImageData PolyData UnstructuredGrid StructuredGrid"))
      fail("a data set of the type " + quote(type) +
           " is not read; in ParaView, resample it to an image or merge its blocks");
    const pugi::xml_node set = root_.child(type.c_str());
    const pugi::xml_node piece = set.child("Piece");
    if (!piece || piece.next_sibling("Piece"))
      fail("it must have one piece; open it in ParaView and save it again to join them");
    VtkFile file{.dataset = type == "ImageData" ? "structuredpoints" : keyOf(type)};
    std::uint64_t points = 1;
    std::uint64_t cells = 1;
    if (piece.attribute("Extent")) {
      readExtent(attribute(piece, "Extent"), file);
      for (const std::uint64_t side : file.dims.value_or(std::array<std::uint64_t, 3>{})) {
        points = saturatingProduct(points, side);
        cells = saturatingProduct(cells, side - 1);
      }
      for (const auto& [name, numbers] : {std::pair{"Origin", &file.origin},
                                          {"Spacing", &file.spacing},
                                          {"Direction", &file.direction}}) {
        if (set.attribute(name))
          *numbers = parseNumbers(attribute(set, name), numbers->size(), name);
      }
      file.cell_data = arraysIn(piece.child("CellData"), cells);
    } else {
      points = parseCount(attribute(piece, "NumberOfPoints"), "NumberOfPoints");
    }
    if (const std::vector<VtkArray> arrays = arraysIn(piece.child("Points"), points);
        !arrays.empty()) {
      file.points = arrays[0];
    } else if (points == 0) {
      file.points = VtkArray{.components = 3};
    }
    file.point_data = arraysIn(piece.child("PointData"), points);
    return file;
  }

 private:
  static std::string_view attribute(pugi::xml_node node, const char* name) {
    return node.attribute(name).value();
  }

  static void readExtent(std::string_view text, VtkFile& file) {
    const std::vector<std::string_view> ends = splitWords(text);
    if (ends.size() != 6) fail("an Extent needs six numbers, not " + quote(text));
    std::array<std::uint64_t, 3>& dims = file.dims.emplace();
    for (int i = 0; i < 3; ++i) {
      const std::int64_t first = parseInteger(ends[2 * i], "Extent");
      file.first_index[i] = static_cast<double>(first);
      dims[i] = static_cast<std::uint64_t>(parseInteger(ends[2 * i + 1], "Extent")) - first + 1;
    }
  }

  /// Those of numbers. None is decoded until it is wanted.
  std::vector<VtkArray> arraysIn(pugi::xml_node section, std::uint64_t tuples) const {
    std::vector<VtkArray> arrays;
    for (const pugi::xml_node node : section.children("DataArray")) {
      const std::optional<SampleType> scalar = scalarNamed(attribute(node, "type"));
      if (!scalar) continue;
      const std::string name(attribute(node, "Name"));
      const bool text = attribute(node, "format") == "ascii";
      VtkArray& array = arrays.emplace_back(VtkArray{
          .name = name,
          .section = name == attribute(section, "Scalars") ? "scalars" : "field",
          .tuples = tuples,
          .components =
              parseCount(node.attribute("NumberOfComponents").as_string("1"), "NumberOfComponents"),
          .scalar = text ? parsedTypeOf(*scalar) : *scalar,
          .big_endian = packing_.big_endian && !text});
      if (array.components == 0) fail("the array " + quote(name) + " has no components");
      if (array.section == "scalars" && array.scalar == SampleType::kUint8 && array.components > 1)
        array.section = "colorscalars";
      array.decode = [this, node, values = saturatingProduct(tuples, array.components),
                      type = array.scalar] { return decode(node, values, type); };
    }
    return arrays;
  }

  Bytes decode(pugi::xml_node node, std::uint64_t values, SampleType type) const {
    const std::string_view format = attribute(node, "format");
    const std::uint64_t size = saturatingProduct(values, sizeOf(type));
    std::string_view text = node.text().get();
    if (values == 0) return {};
    if (format == "ascii") return takeTextArray(text, values, type);
    if (format == "binary") return packing_.read({{document_, text}, true}, size);
    if (format != "appended") fail("an array has the unknown format " + quote(format));
    return packing_.read(
        {appended_.from(parseCount(trim(attribute(node, "offset")), "an array's offset")),
         attribute(root_.child("AppendedData"), "encoding") == "base64"},
        size);
  }

  std::shared_ptr<pugi::xml_document> document_ = std::make_shared<pugi::xml_document>();
  pugi::xml_node root_;
  Packing packing_{};
  Bytes appended_;
};

}  // namespace

Reader openVtkXml(const OpenFile& file) {
  const XmlParser parser(file.bytes);
  return readerOf(parser.parse(), file);
}

}  // namespace metamarch::io
