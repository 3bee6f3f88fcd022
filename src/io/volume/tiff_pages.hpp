// The pages of a TIFF file, through libtiff.
#pragma once

#include <memory>
#include <string>

#include "io/bytes.hpp"
#include "metamarch/source.hpp"

struct tiff;

namespace metamarch::io {

/// What all the pages of a stack must share.
struct PageLayout {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t channels = 1;
  std::uint16_t bits = 8;  ///< Single bits are read as bytes.
  SampleType scalar = SampleType::kUint8;
  bool planar = false;  ///< Each channel is a picture of its own, in place of a part of each pixel.
  bool operator==(const PageLayout&) const = default;

  std::uint64_t bytes() const;
};

/// It starts on the first page. Every failure is thrown as an Error.
class TiffPages {
 public:
  explicit TiffPages(Bytes bytes);
  TiffPages(const TiffPages&) = delete;
  TiffPages& operator=(const TiffPages&) = delete;
  ~TiffPages();

  /// Returns false after the last. Thumbnails and the smaller levels of a pyramid are passed over.
  bool next();

  /// Also checks that the file holds the page's data.
  PageLayout layout() const;
  /// Fills layout().bytes(), in this machine's byte order.
  void read(char* out);

  std::string description() const;
  /// Pixels in a unit of length along x or y, or 0.
  double resolution(int axis) const;
  bool isBigEndian() const;
  /// The file from the page's first sample on, if it is not compressed.
  Bytes storedSamples() const;

 private:
  [[noreturn]] void failAsLibtiffSaid() const;

  Bytes bytes_;
  std::uint64_t at_ = 0;
  std::string complaint_;
  tiff* tiff_ = nullptr;
};

}  // namespace metamarch::io
