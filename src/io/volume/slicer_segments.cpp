#include "io/volume/slicer_segments.hpp"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "base/label.hpp"
#include "io/failure.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kMostLayers = 4096;

/// Undoes NRRD's two escapes. A name that is not UTF-8 is taken for Latin-1, as Slicer 4 wrote.
std::string decodeName(const std::string& value) {
  const bool is_utf8 = utf8::is_valid(value.begin(), value.end());
  std::string name;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (value[i] == '\\' && (value[i + 1] == 'n' || value[i + 1] == '\\')) {
      name += value[++i] == 'n' ? '\n' : '\\';
    } else if (is_utf8) {
      name += value[i];
    } else {
      utf8::append(static_cast<unsigned char>(value[i]), std::back_inserter(name));
    }
  }
  return name;
}

Color parseSegmentColor(const std::string& value, const std::string& what) {
  const std::vector<double> shares = parseNumbers(value, 3, what);
  const auto byte = [&](int i) {
    return static_cast<std::uint8_t>(
        std::lround(shares[i] > 0 ? std::min(shares[i], 1.0) * 255 : 0));
  };
  return {byte(0), byte(1), byte(2)};
}

/// Before version 4.11, Slicer gave each segment a layer of its own, and filled it with ones.
Segment parseSegment(std::uint32_t number, const std::map<std::string, std::string>& keys,
                     std::size_t layers) {
  const std::string prefix = "Segment" + std::to_string(number);
  Segment segment{.label = {1}};
  std::uint64_t layer = keys.contains("LabelValue") && layers == 1 ? 0 : number;
  for (const auto& [key, value] : keys) {
    const std::string what = quote(std::string(prefix).append("_").append(key));
    if (key == "Name") segment.name = decodeName(value);
    if (key == "Color") segment.color = parseSegmentColor(value, what);
    if (key == "Layer") layer = parseCount(trim(value), what);
    if (key != "LabelValue") continue;
    const std::optional<Label> label = toLabel(trim(value));
    if (!label) fail(what + " must be a whole number, not " + quote(value));
    segment.label = *label;
  }
  if (layer >= layers) {
    fail(prefix + " is in layer " + std::to_string(layer) + ", but the file's last layer is " +
         std::to_string(layers - 1));
  }
  segment.layer = static_cast<int>(layer);
  return segment;
}

}  // namespace

void SlicerSegments::add(std::string_view key, std::string_view value) {
  constexpr std::string_view kStart = "Segment";
  if (!key.starts_with(kStart)) return;
  std::uint32_t number = 0;
  const char* last = key.data() + key.size();
  const auto [end, error] = std::from_chars(key.data() + kStart.size(), last, number);
  if (error == std::errc() && end != last && *end == '_') keys_[number][{end + 1, last}] = value;
}

void SlicerSegments::addTo(Reader& reader) const {
  if (keys_.empty()) return;
  reader.view_layers = [all = keys_, view = reader.view, layers = reader.frames] {
    checkLimit(layers, kMostLayers, "layers");
    ParsedFrame frame = view(0);
    for (const auto& [number, keys] : all)
      frame.segments.push_back(parseSegment(number, keys, layers));
    auto& volume = std::get<Volume>(frame.source);
    std::vector owners{volume.owner};
    for (std::size_t layer = 1; layer < layers; ++layer) {
      const Volume next = std::get<Volume>(view(layer).source);
      volume.layers.push_back(next.data);
      owners.push_back(next.owner);
    }
    volume.owner = std::make_shared<const decltype(owners)>(std::move(owners));
    return frame;
  };
}

}  // namespace metamarch::io
