// The sections of a legacy VTK file, versions 1.0 to 5.1, ASCII or binary.
#include <algorithm>
#include <cmath>

#include "io/failure.hpp"
#include "io/text.hpp"
#include "io/text_array.hpp"
#include "io/vtk/vtk_file.hpp"

namespace metamarch::io {
namespace {

SampleType scalarOfType(std::string key) {
  if (key.starts_with("vtktype")) key.erase(0, 7);
  if (key == "vtkidtype")
    return SampleType::kInt32;  // Written as int, whatever its size in memory.
  if (key == "long") return SampleType::kInt64;
  if (key == "unsignedlong") return SampleType::kUint64;
  if (const std::optional<SampleType> scalar = scalarNamed(key)) return *scalar;
  fail("unknown data type " + quote(key));
}

/// A byte for each bit, the highest first.
Bytes unpackBits(const Bytes& packed, std::size_t count) {
  checkFitsInMemory(count);
  std::string bytes(count, 0);
  for (std::size_t i = 0; i < count; ++i) {
    bytes[i] = static_cast<char>(packed.data()[i / 8] >> (7 - i % 8) & 1);
  }
  return Bytes(std::move(bytes));
}

class Parser {
 public:
  explicit Parser(const Bytes& bytes) : bytes_(bytes) {
    Lines lines(bytes.view());
    if (!keyOf(lines.next().value_or("")).starts_with("vtkdatafile")) {
      fail("not a legacy VTK file: it does not start with '# vtk DataFile'");
    }
    lines.next();  // The title.
    rest_ = lines.rest();
    const std::string encoding = keyOf(word());
    if (encoding != "ascii" && encoding != "binary") fail("line 3 should say ASCII or BINARY");
    binary_ = encoding == "binary";
  }

  VtkFile parse() && {
    for (std::string_view keyword; !(keyword = takeWord(rest_)).empty();) {
      const std::string key = keyOf(keyword);
      if (!parseGeometry(key) && !parseAttribute(key)) fail("unknown section " + quote(keyword));
    }
    return std::move(file_);
  }

 private:
  std::string_view word() {
    const std::string_view next = takeWord(rest_);
    if (next.empty()) fail("truncated: the file ends in the middle of a section");
    return next;
  }

  std::uint64_t count() { return parseCount(word(), "a section's size"); }

  bool accept(std::string_view key) {
    std::string_view ahead = rest_;
    if (lowerCase(takeWord(ahead).substr(0, key.size() + 1)) != key) return false;
    rest_ = ahead;
    return true;
  }

  std::string_view restOfLine() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return line;
  }

  void readNumbers(std::vector<double>& numbers, const std::string& key) {
    for (double& number : numbers) number = parseNumbers(word(), 1, "a value in " + quote(key))[0];
  }

  Bytes takeBytes(std::uint64_t size) {
    checkPromise(size, rest_.size(), "bytes in a section");
    Bytes data = bytes_.from(bytes_.size() - rest_.size());
    rest_.remove_prefix(size);
    return data;
  }

  /// In binary, the top two bits of a string's length say how many bytes that length takes.
  void skipStrings(std::uint64_t strings) {
    restOfLine();
    checkPromise(strings, rest_.size(), "strings");
    for (; strings > 0; --strings) {
      if (!binary_) {
        restOfLine();
        continue;
      }
      const auto lead = static_cast<std::uint8_t>(*takeBytes(1).data());
      std::uint64_t length = lead & 0x3f;
      for (int i = 1; i < 8 >> (lead >> 6); ++i) {
        length = length << 8 | static_cast<std::uint8_t>(*takeBytes(1).data());
      }
      takeBytes(length);
    }
  }

  /// Reads an array's values. Strings are passed over, and give no components.
  VtkArray readValues(VtkArray array, std::string_view type) {
    const std::string key = keyOf(type);
    const std::uint64_t values = saturatingProduct(array.tuples, array.components);
    if (isOneOf(key, "string utf8string")) {
      skipStrings(values);
      array.components = 0;
    } else if (!binary_) {
      // A char may be signed or not, and so needs a wider type.
      const SampleType scalar = isOneOf(key, "bit char") ? SampleType::kInt16 : scalarOfType(key);
      array.scalar = parsedTypeOf(scalar);
      array.data = takeTextArray(rest_, values, array.scalar);
    } else if (restOfLine(); key == "bit") {
      array.data = unpackBits(takeBytes(values / 8 + (values % 8 != 0)), values);
      array.scalar = SampleType::kUint8;
    } else {
      array.scalar = scalarOfType(key);
      array.big_endian = true;
      array.data = takeBytes(saturatingProduct(values, sizeOf(array.scalar)));
    }
    if (accept("metadata")) {
      restOfLine();
      for (std::string_view line; !(line = trim(restOfLine())).empty();) {
        if (keyOf(line) != "componentnames") continue;  // These may be blank lines.
        for (std::uint64_t i = 0; i < array.components && !rest_.empty(); ++i) restOfLine();
      }
    }
    return array;
  }

  void skipValues(std::uint64_t values, std::string_view type) {
    readValues({"", "", values}, type);
  }

  void skipCells() {
    const std::uint64_t cells = count();
    const std::uint64_t size = count();
    if (!accept("offsets")) return skipValues(size, "int");
    skipValues(cells, word());
    if (!accept("connectivity")) fail("truncated: OFFSETS has no CONNECTIVITY");
    skipValues(size, word());
  }

  bool parseGeometry(const std::string& key) {
    if (key == "dataset") {
      file_.dataset = keyOf(word());
      if (file_.dataset == "rectilineargrid") {
        fail("a RECTILINEAR_GRID is not supported; resample it to STRUCTURED_POINTS");
      }
    } else if (key == "dimensions") {
      file_.dims = {count(), count(), count()};
    } else if (key == "extent") {
      file_.dims.emplace();
      for (int i = 0; i < 3; ++i) {
        const std::int64_t first = parseInteger(word(), "EXTENT");
        file_.first_index[i] = static_cast<double>(first);
        (*file_.dims)[i] = static_cast<std::uint64_t>(parseInteger(word(), "EXTENT")) - first + 1;
      }
    } else if (key == "spacing" || key == "aspectratio") {
      readNumbers(file_.spacing, key);
    } else if (key == "origin" || key == "direction") {
      readNumbers(key == "origin" ? file_.origin : file_.direction, key);
    } else if (key == "points") {
      const std::uint64_t points = count();
      file_.points = readValues({"", key, points, 3}, word());
    } else if (isOneOf(key, "vertices lines polygons trianglestrips cells")) {
      skipCells();
    } else if (key == "celltypes") {
      skipValues(count(), "int");
    } else {
      return false;
    }
    return true;
  }

  /// A name's spaces are written as %20.
  void keep(VtkArray array) {
    for (std::size_t at = 0; (at = array.name.find("%20", at)) != std::string::npos;)
      array.name.erase(at, 2)[at] = ' ';
    if (target_ != nullptr && array.components > 0 && array.tuples == tuples_) {
      target_->push_back(std::move(array));
    }
  }

  void parseField() {
    word();
    for (std::uint64_t arrays = count(); arrays > 0; --arrays) {
      VtkArray array{std::string(word()), "field"};
      if (array.name == "NULL_ARRAY") continue;
      array.components = count();
      array.tuples = count();
      keep(readValues(array, word()));
    }
  }

  /// Colours are bytes, which ASCII files write as fractions.
  VtkArray readColors(VtkArray array) {
    array = readValues(array, binary_ ? "unsigned_char" : "float");
    if (binary_) return array;
    std::string bytes(array.tuples * array.components, '\0');
    const Column fractions{array.data.data(), sizeof(float), SampleType::kFloat32};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = static_cast<char>(std::lround(std::clamp(fractions.at(i), 0.0, 1.0) * 255));
    }
    array.data = Bytes(std::move(bytes));
    array.scalar = SampleType::kUint8;
    return array;
  }

  bool parseAttribute(const std::string& key) {
    constexpr std::pair<std::string_view, std::uint64_t> kFixedWidths[] = {
        {"globalids pedigreeids edgeflags", 1},
        {"vectors normals", 3},
        {"tensors6", 6},
        {"tensors", 9}};
    if (key == "pointdata" || key == "celldata") {
      target_ = key == "pointdata" ? &file_.point_data : &file_.cell_data;
      tuples_ = count();
    } else if (key == "field") {
      parseField();
    } else if (key == "scalars") {
      VtkArray array{std::string(word()), key, tuples_};
      const std::string_view type = word();
      const std::string_view width = trim(rest_.substr(0, rest_.find('\n')));
      if (!width.empty() && isDigit(width[0])) array.components = count();
      if (accept("lookup_table")) word();
      keep(readValues(array, type));
    } else if (key == "colorscalars") {
      keep(readColors({std::string(word()), key, tuples_, count()}));
    } else if (key == "lookuptable") {
      readColors({std::string(word()), key, count(), 4});
    } else if (key == "texturecoordinates") {
      const VtkArray array{std::string(word()), key, tuples_, count()};
      readValues(array, word());
    } else {
      const auto* fixed =
          std::find_if(std::begin(kFixedWidths), std::end(kFixedWidths),
                       [&](const auto& entry) { return isOneOf(key, entry.first); });
      if (fixed == std::end(kFixedWidths)) return false;
      const VtkArray array{std::string(word()), key, tuples_, fixed->second};
      keep(readValues(array, word()));
    }
    return true;
  }

  const Bytes& bytes_;
  std::string_view rest_;
  bool binary_ = false;
  VtkFile file_;
  std::vector<VtkArray>* target_ = nullptr;  ///< Null before POINT_DATA or CELL_DATA.
  std::uint64_t tuples_ = 0;
};

}  // namespace

Reader openVtk(const OpenFile& file) {
  return readerOf(Parser(file.bytes).parse(), file);
}

}  // namespace metamarch::io
