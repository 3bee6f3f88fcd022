// One DICOM file: the few tags that place its pixels, and the pixels. Nothing about the patient is
// ever looked at. The container is that of PS3.5 and PS3.10 of the standard.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "metamarch/source.hpp"

namespace metamarch::io {

/// A group in the upper half, and an element in the lower.
enum class DicomTag : std::uint32_t {
  kTransferSyntax = 0x0002'0010,
  kSliceThickness = 0x0018'0050,
  kSpacingBetweenSlices = 0x0018'0088,
  kSeriesUid = 0x0020'000e,
  kSeriesNumber = 0x0020'0011,
  kInstanceNumber = 0x0020'0013,
  kPosition = 0x0020'0032,
  kOrientation = 0x0020'0037,
  kSamplesPerPixel = 0x0028'0002,
  kFrames = 0x0028'0008,
  kRows = 0x0028'0010,
  kColumns = 0x0028'0011,
  kPixelSpacing = 0x0028'0030,
  kBitsAllocated = 0x0028'0100,
  kBitsStored = 0x0028'0101,
  kSigned = 0x0028'0103,
  kIntercept = 0x0028'1052,
  kSlope = 0x0028'1053,
  kFrameOffsets = 0x3004'000c,
  kDoseScale = 0x3004'000e,
};

/// The form of a frame's pixels.
struct DicomPixels {
  std::size_t columns = 0;
  std::size_t rows = 0;
  SampleType scalar = SampleType::kUint16;
  bool operator==(const DicomPixels&) const = default;

  std::size_t bytes() const { return columns * rows * sizeOf(scalar); }
};

bool isDicom(std::string_view bytes);

class DicomFile {
 public:
  /// Throws Error unless all of it is there.
  explicit DicomFile(const Bytes& bytes);

  /// A report or a directory has none.
  bool hasPixels() const { return !fragments_.empty(); }
  /// Throws Error unless they are grey, and the file can hold so many.
  DicomPixels pixels() const;
  std::size_t frames() const;

  /// The tag's value for a frame, or empty.
  std::string_view text(DicomTag tag, std::size_t frame = 0) const;
  /// As many as `otherwise` has.
  std::vector<double> numbers(DicomTag tag, const std::vector<double>& otherwise,
                              std::size_t frame = 0) const;
  /// Whether each frame has a value of its own.
  bool isPerFrame(DicomTag tag) const;

  /// Fills pixels().bytes(), in this machine's byte order.
  void readFrame(std::size_t frame, char* out) const;

 private:
  struct Walk;

  unsigned word(DicomTag tag, unsigned otherwise) const;

  Bytes bytes_;
  std::string_view syntax_;
  bool big_endian_ = false;
  std::map<DicomTag, std::vector<std::string_view>> values_;
  /// All the pixels, or else the pieces of their compressed frames.
  std::vector<std::string_view> fragments_;
  std::vector<std::size_t> frame_starts_;  ///< Each compressed frame's first fragment.
};

}  // namespace metamarch::io
