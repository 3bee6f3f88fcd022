// TIFF stacks: a page for each slice, in one file or in numbered ones. ImageJ, OME and tifffile
// each say in the first page's description which pages are slices, channels and times.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "io/numbered_files.hpp"
#include "io/units.hpp"
#include "io/volume/fields.hpp"
#include "io/volume/stored_volume.hpp"
#include "io/volume/tiff_pages.hpp"

namespace metamarch::io {
namespace {

/// What a description says.
struct Stack {
  std::vector<Axis> axes{};  ///< Those along which the pages run, fastest first.
  Vec3 spacing{1, 1, 1};
  std::string units{};

  std::uint64_t pages() const {
    std::uint64_t count = 1;
    for (const Axis& axis : axes) count = saturatingProduct(count, axis.size);
    return count;
  }

  /// Programs often call their slices times or channels.
  void findSlices() {
    std::erase_if(axes, [](const Axis& axis) { return axis.size == 1; });
    if (!axes.empty() && std::ranges::count(axes, 2, &Axis::role) == 0) axes.back().role = 2;
  }
};

Stack imageJStack(const std::string& description, const TiffPages& pages) {
  Fields fields;
  for (Lines lines(description); const auto line = lines.nextFilled();) {
    if (const std::size_t sign = line->find('='); sign != std::string_view::npos)
      fields.set(line->substr(0, sign), line->substr(sign + 1));
  }
  const auto count = [&](const char* name) {
    return parseCount(fields.find(name).value_or("1"), name);
  };
  Stack stack{{{count("channels")}, {count("slices"), 2}, {count("frames")}}};
  if (stack.pages() == 1) stack.axes = {{count("images"), 2}};
  for (int axis = 0; axis < 2; ++axis) {
    // The tag is a ratio of whole numbers, which libtiff rounds to a float.
    if (pages.resolution(axis) > 0)
      stack.spacing[axis] = roundToDigits(1 / pages.resolution(axis), 6);
  }
  stack.spacing[2] = std::abs(fields.numbers("spacing", {1})[0]);
  const std::string_view unit = fields.find("unit").value_or("");
  stack.units = unit == "\\u00B5m" ? "um" : unit.starts_with("pixel") ? "" : unit;
  return stack;
}

Stack omeStack(const std::string& description, int channels_in_page) {
  pugi::xml_document document;
  document.load_string(description.c_str());
  const pugi::xml_node pixels = document.find_node([](pugi::xml_node node) {
    return std::string_view(node.name()) == "Pixels" ||
           std::string_view(node.name()).ends_with(":Pixels");
  });
  Stack stack;
  for (const char letter : std::string_view(pixels.attribute("DimensionOrder").value())) {
    const std::uint64_t size =
        pixels.attribute((std::string("Size") + letter).c_str()).as_ullong(1);
    if (letter == 'Z' || letter == 'T')
      stack.axes.push_back({size, letter == 'Z' ? 2 : Axis::kFrames});
    if (letter == 'C') stack.axes.push_back({size / channels_in_page});
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = std::string("PhysicalSize") + "XYZ"[axis];
    if (!pixels.attribute(name.c_str())) continue;
    const std::string unit = pixels.attribute((name + "Unit").c_str()).as_string("µm");
    if (stack.units.empty()) stack.units = unit;
    stack.spacing[axis] =
        parseNumbers(pixels.attribute(name.c_str()).value(), 1, name)[0] *
        (millimetresIn(unit).value_or(1) / millimetresIn(stack.units).value_or(1));
  }
  return stack;
}

/// The array's shape, whose last axes are those of a page.
Stack tifffileStack(const std::string& description, const PageLayout& page) {
  const nlohmann::json json = nlohmann::json::parse(description, nullptr, false);
  Stack stack;
  if (!json.is_object() || !json.contains("shape") || !json["shape"].is_array()) return stack;
  for (const nlohmann::json& size : json["shape"]) {
    if (size.is_number_unsigned() && size != 1)
      stack.axes.insert(stack.axes.begin(), {size.get<std::uint64_t>()});
  }
  stack.axes.erase(
      stack.axes.begin(),
      stack.axes.begin() + std::min<std::size_t>(page.channels > 1 ? 3 : 2, stack.axes.size()));
  if (!stack.axes.empty()) stack.axes[0].role = 2;
  return stack;
}

Stack stackOf(const TiffPages& pages, const PageLayout& page) {
  const std::string description = pages.description();
  Stack stack = description.starts_with("ImageJ=") ? imageJStack(description, pages)
                : description.find("<OME") != std::string::npos
                    ? omeStack(description, std::max<int>(page.channels, 1))
                    : tifffileStack(description, page);
  stack.findSlices();
  return stack;
}

/// Calls `visit` on each page of each file, until it returns false.
void forEachPage(const OpenFile& file, const std::vector<std::filesystem::path>& others,
                 const std::function<bool(TiffPages&)>& visit) {
  for (std::size_t i = 0; i < std::max<std::size_t>(others.size(), 1); ++i) {
    try {
      TiffPages pages(others.empty() ? file.bytes : Bytes::map(others[i]));
      do {
        if (!visit(pages)) return;
      } while (pages.next());
    } catch (const Error& error) {
      throw others.empty() || error.kind() == Error::Kind::kIo
          ? error
          : error.at(others[i].filename().string());
    }
  }
}

}  // namespace

Reader openTiff(const OpenFile& file) {
  TiffPages first(file.bytes);
  const PageLayout page = first.layout();
  Stack stack = stackOf(first, page);
  StoredVolume stored;
  const Bytes samples = first.storedSamples();
  const bool lone = !first.next();
  // Past 4 GiB, ImageJ writes one page's tags and then all the samples in a row.
  const bool in_a_row = lone && stack.pages() > 1 && page.bits > 1 &&
                        samples.size() >= saturatingProduct(stack.pages(), page.bytes());

  std::vector<std::filesystem::path> slices;
  if (lone && !in_a_row && !page.planar) slices = numberedNeighbours(file.path);
  std::uint64_t count = in_a_row ? stack.pages() : 0;
  if (!in_a_row) {
    forEachPage(file, slices, [&](TiffPages& pages) {
      if (pages.layout() != page)
        fail("page " + std::to_string(count + 1) +
             " differs from the first in its size or its type");
      return ++count != stack.pages() || stack.axes.empty();
    });
  }
  if (stack.axes.empty() && count > 1) stack.axes = {{count, 2}};
  checkPromise(stack.pages(), count, "pages");
  if (count == 1 && !page.planar)
    fail("it is one picture, with no numbered slices beside it; a volume needs a stack");

  stored.scalar = page.scalar;
  stored.axes = {{page.width, 0}, {page.height, 1}};
  // tifffile takes an array of three or four slices for the planes of one colour picture.
  stored.axes.insert(page.planar ? stored.axes.end() : stored.axes.begin(),
                     {page.channels, count == 1 ? 2 : Axis::kFrames});
  stored.axes.insert(stored.axes.end(), stack.axes.begin(), stack.axes.end());
  for (int axis = 0; axis < 3; ++axis) stored.transform[axis][axis] = stack.spacing[axis];
  stored.units = stack.units;
  if (in_a_row) {
    stored.data = samples;
    stored.big_endian = first.isBigEndian();
  } else {
    const std::shared_ptr<char> data = allocateSamples(stored.byteCount());
    std::uint64_t done = 0;
    forEachPage(file, slices, [&](TiffPages& pages) {
      if (pages.layout() != page) fail("it has changed since it was opened");
      pages.read(data.get() + done * page.bytes());
      return ++done < count;
    });
    checkPromise(count, done, "pages");
    stored.data = {data, {data.get(), stored.byteCount()}};
  }
  Reader reader = volumeReader(std::move(stored));
  reader.data_files = std::move(slices);
  return reader;
}

}  // namespace metamarch::io
