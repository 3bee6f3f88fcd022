// The vertices of a PLY file, as particles. Other elements are only checked to be whole.
#include <algorithm>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/particles/column_roles.hpp"
#include "io/reader.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

struct Property {
  std::string_view name;
  SampleType scalar;
  std::optional<SampleType> list_length;
};

struct PlyElement {
  std::string name;
  std::uint64_t count;
  std::vector<Property> properties{};
};

struct Header {
  bool text = false;
  bool big_endian = false;
  std::vector<PlyElement> elements;
};

Property parseProperty(const std::vector<std::string_view>& words, const Lines& lines) {
  const auto type = [&](std::string_view name) {
    const std::optional<SampleType> scalar = scalarNamed(name);
    if (!scalar) lines.fail("unknown type " + quote(name));
    return *scalar;
  };
  if (words.size() == 5 && words[1] == "list") return {words[4], type(words[3]), type(words[2])};
  if (words.size() < 3) lines.fail("a property needs a type and a name");
  return {words[2], type(words[1]), std::nullopt};
}

Header readHeader(Lines& lines) {
  if (keyOf(lines.next().value_or("")) != "ply")
    fail("not a PLY file: it does not start with 'ply'");
  Header header;
  std::string format;
  while (const std::optional<std::string_view> line = lines.nextFilled()) {
    const std::vector<std::string_view> words = splitWords(*line);
    const std::string keyword = lowerCase(words[0]);
    if (keyword == "end_header") {
      if (!isOneOf(format, "ascii binary_little_endian binary_big_endian")) {
        fail("unknown format " + quote(format));
      }
      header.text = format == "ascii";
      header.big_endian = format == "binary_big_endian";
      return header;
    }
    if (keyword == "format" && words.size() > 1) {
      format = lowerCase(words[1]);
    } else if (keyword == "element" && words.size() == 3) {
      header.elements.push_back({lowerCase(words[1]), parseCount(words[2], "an element's count")});
    } else if (keyword == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(parseProperty(words, lines));
      checkLimit(header.elements.back().properties.size(), kMaxColumns, "properties");
    } else if (keyword != "comment" && keyword != "obj_info") {
      lines.fail("unexpected in the header: " + quote(*line));
    }
  }
  fail("truncated: the header has no 'end_header'");
}

/// Takes elements off the front of the data.
class Body {
 public:
  Body(const Header& header, std::string_view data) : header_(header), rest_(data) {}

  /// A column for each property, if `keep` is set. A list's holds its length.
  std::vector<Column> take(const PlyElement& element, bool keep) {
    std::size_t least = 0;  // Bytes in a row.
    bool fixed = !header_.text;
    for (const Property& property : element.properties) {
      least += header_.text ? 2 : sizeOf(property.list_length.value_or(property.scalar));
      fixed = fixed && !property.list_length;
    }
    if (least == 0) return {};
    what_ = quote(element.name) + " elements";
    checkPromise(element.count, (rest_.size() + header_.text) / least, what_);
    if (!fixed) return parse(element, keep);

    std::vector<Column> columns;
    const char* data = rest_.data();
    for (const Property& property : element.properties) {
      columns.push_back({data, least, property.scalar, header_.big_endian});
      if (element.count > 0) data += sizeOf(property.scalar);
    }
    rest_.remove_prefix(element.count * least);
    return columns;
  }

 private:
  std::vector<Column> parse(const PlyElement& element, bool keep) {
    for (std::uint64_t row = 0; row < element.count; ++row) {
      for (const Property& property : element.properties) {
        const double value = takeValue(property.list_length.value_or(property.scalar));
        if (keep) values_.push_back(value);
        if (!property.list_length) continue;
        if (!(value >= 0 && value < 0x1p32)) fail("a list in the " + what_ + " has a wrong length");
        for (auto i = static_cast<std::uint32_t>(value); i > 0; --i) takeValue(property.scalar);
      }
    }
    std::vector<Column> columns;
    for (std::size_t i = 0; keep && i < element.properties.size(); ++i) {
      columns.push_back(columnOf(values_, element.properties.size(), i));
    }
    return columns;
  }

  double takeValue(SampleType scalar) {
    const std::string_view bytes = header_.text ? takeWord(rest_) : rest_.substr(0, sizeOf(scalar));
    if (bytes.size() < (header_.text ? 1 : sizeOf(scalar))) {
      fail("truncated: the file ends among its " + what_);
    }
    if (!header_.text) {
      rest_.remove_prefix(bytes.size());
      return Column{bytes.data(), 0, scalar, header_.big_endian}.at(0);
    }
    const std::optional<double> value = toNumber(bytes);
    if (!value) fail(quote(bytes) + " in the " + what_ + " is not a number");
    return *value;
  }

  const Header& header_;
  std::string_view rest_;
  std::string what_;
  std::vector<double> values_;
};

}  // namespace

Reader openPly(const OpenFile& file) {
  Lines lines(file.bytes.view());
  const Header header = readHeader(lines);
  const auto vertices = std::find_if(header.elements.begin(), header.elements.end(),
                                     [](const PlyElement& e) { return e.name == "vertex"; });
  if (vertices == header.elements.end()) fail("there is no 'vertex' element");
  std::vector<std::string_view> names;
  for (const Property& property : vertices->properties) names.push_back(property.name);
  const ColumnRoles roles = findRoles(names);
  if (!roles.position) fail("the vertices have no x, y and z");

  Body body(header, lines.rest());
  std::vector<Column> columns;
  bool has_faces = false;
  for (const PlyElement& element : header.elements) {
    const bool keep = &element == &*vertices;
    std::vector<Column> taken = body.take(element, keep);
    if (keep) columns = std::move(taken);
    has_faces = has_faces || (element.name == "face" && element.count > 0);
  }
  ParticleColumns chosen = roles.select(vertices->count, [&](std::size_t i) { return columns[i]; });
  if (roles.color) chosen.color_type = vertices->properties[(*roles.color)[0]].scalar;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (vertices->properties[i].list_length) names[i] = {};
  }
  const TableArrays arrays = roles.arraysAmong(names, file.wanted);
  chosen.adopt(arrays,
               [&, places = arrays.columns()](std::size_t i) { return columns[places[i]]; });
  ParsedFrame frame = particlesFrom(chosen);
  if (has_faces) frame.warnings.emplace_back("its faces are ignored; each vertex is a particle");
  return readerOf({std::move(frame)});
}

}  // namespace metamarch::io
