#include "io/volume/tiff_pages.hpp"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "io/failure.hpp"
#include "io/scalar.hpp"
#include "plan/validate.hpp"

namespace metamarch::io {
namespace {

template <class Value>
Value tagOf(TIFF* tiff, std::uint32_t tag, Value otherwise) {
  TIFFGetField(tiff, tag, &otherwise);
  return otherwise;
}

int keepFirstComplaint(TIFF*, void* kept, const char*, const char* format, va_list arguments) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  if (auto& complaint = *static_cast<std::string*>(kept); complaint.empty())
    complaint = text.data();
  return 1;
}

}  // namespace

std::uint64_t PageLayout::bytes() const {
  return saturatingProduct(std::uint64_t{width} * height, channels * sizeOf(scalar));
}

TiffPages::TiffPages(Bytes bytes) : bytes_(std::move(bytes)) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepFirstComplaint, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  const auto read = [](thandle_t handle, void* out, tmsize_t size) -> tmsize_t {
    TiffPages& self = *static_cast<TiffPages*>(handle);
    const std::size_t count = self.bytes_.from(self.at_).view().copy(static_cast<char*>(out), size);
    self.at_ += count;
    return count;
  };
  const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
    TiffPages& self = *static_cast<TiffPages*>(handle);
    return self.at_ = offset + (from == SEEK_END   ? self.bytes_.size()
                                : from == SEEK_CUR ? self.at_
                                                   : 0);
  };
  const auto size = [](thandle_t handle) -> toff_t {
    return static_cast<TiffPages*>(handle)->bytes_.size();
  };
  tiff_ = TIFFClientOpenExt(
      "the file", "rmc", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; }, seek,
      [](thandle_t) { return 0; }, size, nullptr, nullptr, options.get());
  if (tiff_ == nullptr) failAsLibtiffSaid();
}

TiffPages::~TiffPages() {
  TIFFClose(tiff_);
}

void TiffPages::failAsLibtiffSaid() const {
  fail("truncated or damaged, or not a TIFF file: " +
       (complaint_.empty() ? "a page cannot be read" : complaint_));
}

bool TiffPages::next() {
  do {
    if (TIFFLastDirectory(tiff_) != 0) return false;
    if (TIFFReadDirectory(tiff_) == 0) failAsLibtiffSaid();
  } while ((tagOf<std::uint32_t>(tiff_, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) != 0);
  return true;
}

PageLayout TiffPages::layout() const {
  PageLayout page{tagOf<std::uint32_t>(tiff_, TIFFTAG_IMAGEWIDTH, 0),
                  tagOf<std::uint32_t>(tiff_, TIFFTAG_IMAGELENGTH, 0),
                  tagOf<std::uint16_t>(tiff_, TIFFTAG_SAMPLESPERPIXEL, 1),
                  tagOf<std::uint16_t>(tiff_, TIFFTAG_BITSPERSAMPLE, 1)};
  checkLimit(std::max(page.width, page.height), kMaxAxisSamples, "samples on an axis");
  if (tagOf<std::uint32_t>(tiff_, TIFFTAG_IMAGEDEPTH, 1) > 1)
    fail("pages with a depth of their own are not read; save it with a page for each slice");
  page.planar = page.channels > 1 &&
                tagOf<std::uint16_t>(tiff_, TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE;
  const auto format = tagOf<std::uint16_t>(tiff_, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  constexpr std::array kKinds{"", "uint", "int", "float", "uint"};
  const std::optional<SampleType> scalar =
      scalarNamed((format < kKinds.size() ? kKinds[format] : "") +
                  std::to_string(page.bits == 1 ? 8 : page.bits));
  if (!scalar || tagOf<std::uint16_t>(tiff_, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR)
    fail("its samples, of " + std::to_string(page.bits) +
         " bits, are of a kind that is not read; save it as 8, 16 or 32 bits of grey");
  page.scalar = *scalar;
  // Deflate and LZW pack by up to 1,032 and 2,560 times, and the best codec by less than this.
  constexpr std::uint64_t kBestPacking = 50000;
  std::uint64_t stored = 0;
  for (std::uint32_t i = 0;
       i < (TIFFIsTiled(tiff_) != 0 ? TIFFNumberOfTiles(tiff_) : TIFFNumberOfStrips(tiff_)); ++i) {
    const std::uint64_t size = TIFFGetStrileByteCount(tiff_, i);
    checkPromise(std::max<std::uint64_t>(size, 1),
                 size > 0 ? bytes_.from(TIFFGetStrileOffset(tiff_, i)).size() : 0,
                 "bytes in a strip");
    stored += size;
  }
  checkPromise(page.bytes() / (storedSamples().size() > 0 ? 8 : kBestPacking), stored,
               "bytes in a page");
  return page;
}

/// A strip is a tile as wide as the page.
void TiffPages::read(char* out) {
  const PageLayout page = layout();
  const bool tiled = TIFFIsTiled(tiff_) != 0;
  const std::uint64_t tile_width =
      tiled ? tagOf<std::uint32_t>(tiff_, TIFFTAG_TILEWIDTH, 1) : page.width;
  const std::uint64_t tile_height =
      tagOf<std::uint32_t>(tiff_, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, page.height);
  const std::uint64_t row_bytes = tiled ? TIFFTileRowSize64(tiff_) : TIFFScanlineSize64(tiff_);
  const std::uint64_t pixel_bytes = sizeOf(page.scalar) * (page.planar ? 1 : page.channels);
  const tmsize_t capacity = tiled ? TIFFTileSize(tiff_) : TIFFStripSize(tiff_);
  if (capacity <= 0 || tile_width == 0 || tile_height == 0) failAsLibtiffSaid();
  checkLimit(capacity, page.bytes() + (1 << 26), "bytes in a tile");
  const std::shared_ptr<char> tile = allocate(capacity);
  for (int plane = 0; plane < (page.planar ? page.channels : 1); ++plane) {
    for (std::uint64_t top = 0; top < page.height; top += tile_height) {
      for (std::uint64_t left = 0; left < page.width; left += tile_width) {
        const tmsize_t got = tiled
                                 ? TIFFReadTile(tiff_, tile.get(), left, top, 0, plane)
                                 : TIFFReadEncodedStrip(tiff_, TIFFComputeStrip(tiff_, top, plane),
                                                        tile.get(), capacity);
        const std::uint64_t rows = std::min(tile_height, page.height - top);
        const std::uint64_t count = std::min(tile_width, page.width - left) * pixel_bytes;
        if (got < 0 || static_cast<std::uint64_t>(got) < rows * row_bytes) failAsLibtiffSaid();
        for (std::uint64_t row = 0; row < rows; ++row) {
          const char* from = tile.get() + row * row_bytes;
          char* to = out + ((plane * std::uint64_t{page.height} + top + row) * page.width + left) *
                               pixel_bytes;
          if (page.bits > 1) std::copy_n(from, count, to);
          for (std::uint64_t i = 0; page.bits == 1 && i < count; ++i)
            to[i] = static_cast<char>(from[i / 8] >> (7 - i % 8) & 1);
        }
      }
    }
  }
}

std::string TiffPages::description() const {
  return tagOf<const char*>(tiff_, TIFFTAG_IMAGEDESCRIPTION, "");
}

double TiffPages::resolution(int axis) const {
  return tagOf<float>(tiff_, axis == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION, 0);
}

bool TiffPages::isBigEndian() const {
  return TIFFIsBigEndian(tiff_) != 0;
}

Bytes TiffPages::storedSamples() const {
  const bool plain =
      tagOf<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
  return plain ? bytes_.from(TIFFGetStrileOffset(tiff_, 0)) : Bytes();
}

}  // namespace metamarch::io
