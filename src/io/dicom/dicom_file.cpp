// GDCM is not used for this: it aborts the process on most files that are cut short, and loading it
// would double the time that a small export takes.
#include "io/dicom/dicom_file.hpp"

#include <algorithm>

#include "io/dicom/codecs.hpp"
#include "io/failure.hpp"
#include "io/inflate.hpp"
#include "io/scalar.hpp"
#include "io/text.hpp"
#include "plan/validate.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kPreamble = 128;
constexpr std::string_view kImplicitSyntax = "1.2.840.10008.1.2";
constexpr std::uint32_t kUndefinedLength = 0xffff'ffff;
constexpr std::uint32_t kPixelData = 0x7fe0'0010;
constexpr std::uint32_t kItem = 0xfffe'e000;
constexpr std::uint32_t kItemEnd = 0xfffe'e00d;
constexpr std::uint32_t kSequenceEnd = 0xfffe'e0dd;

/// The sequences in which a file of many frames keeps each one's place and scaling. Others, like an
/// icon's, use the same tags for other things.
constexpr std::array<std::uint32_t, 7> kFrameSequences{
    kItem, 0x5200'9229, 0x5200'9230, 0x0020'9113, 0x0020'9116, 0x0028'9110, 0x0028'9145};

template <class Sample>
void tidySamples(char* samples, std::size_t count, unsigned stored_bits, bool big_endian) {
  const unsigned spare =
      8 * sizeof(Sample) - std::clamp<unsigned>(stored_bits, 1, 8 * sizeof(Sample));
  for (std::size_t i = 0; i < count && (spare > 0 || big_endian); ++i) {
    // Shifting up and back clears the spare bits, or fills them with the sign.
    const auto bits =
        loadAs<std::make_unsigned_t<Sample>>(samples + i * sizeof(Sample), big_endian);
    const auto value = static_cast<Sample>(static_cast<Sample>(bits << spare) >> spare);
    std::memcpy(samples + i * sizeof value, &value, sizeof value);
  }
}

}  // namespace

/// An element is a tag, in the explicit syntaxes two letters for its type, a length and a value.
struct DicomFile::Walk {
  DicomFile& file;
  std::string_view rest;
  bool implicit;

  std::string_view take(std::size_t size) {
    checkPromise(size, rest.size(), "more bytes");
    const std::string_view bytes = rest.substr(0, size);
    rest.remove_prefix(size);
    return bytes;
  }

  template <class Number>
  Number takeNumber() {
    return loadAs<Number>(take(sizeof(Number)).data(), file.big_endian_);
  }

  struct Header {
    std::uint32_t tag;
    std::uint32_t length;
    std::string_view type;
  };

  Header takeHeader() {
    const std::uint32_t group = takeNumber<std::uint16_t>();
    const std::uint32_t tag = group << 16 | takeNumber<std::uint16_t>();
    if (implicit || group == 0xfffe) return {tag, takeNumber<std::uint32_t>(), {}};
    const std::string_view type = take(2);
    const std::uint32_t length = takeNumber<std::uint16_t>();
    return {tag,
            isOneOf(type, "OB OD OF OL OV OW SQ SV UC UN UR UT UV") ? takeNumber<std::uint32_t>()
                                                                    : length,
            type};
  }

  /// The first item is a table of offsets, which is often empty, and the rest are the fragments.
  void takeFragments(bool keep) {
    take(takeHeader().length);
    for (Header item = takeHeader(); item.tag != kSequenceEnd; item = takeHeader()) {
      const std::string_view fragment = take(item.length);
      if (!keep) continue;
      if (file.fragments_.empty() || startsFrame(file.syntax_, fragment))
        file.frame_starts_.push_back(file.fragments_.size());
      file.fragments_.push_back(fragment);
    }
  }

  /// Returns false at the end of an item or a sequence whose length was not given.
  bool takeElement(int depth, bool keep) {
    checkLimit(depth, 64, "levels of nested sequences");
    const auto [tag, length, type] = takeHeader();
    if (tag == kItemEnd || tag == kSequenceEnd) return false;
    const bool enters = keep && std::ranges::count(kFrameSequences, tag) > 0;
    if (length == kUndefinedLength && tag == kPixelData) {
      takeFragments(depth == 0);
    } else if (length == kUndefinedLength) {
      Walk inner{file, rest, implicit || type == "UN"};
      while (inner.takeElement(depth + 1, enters)) continue;
      rest = inner.rest;
    } else if (enters) {
      for (Walk inner{file, take(length), implicit || type == "UN"}; !inner.rest.empty();)
        inner.takeElement(depth + 1, true);
    } else if (const std::string_view value = take(length); depth == 0 && tag == kPixelData) {
      file.fragments_ = {value};
      file.frame_starts_.clear();
    } else if (keep && tag >> 16 != 0x0010) {  // The patient's group.
      file.values_[static_cast<DicomTag>(tag)].push_back(value);
    }
    return true;
  }
};

bool isDicom(std::string_view bytes) {
  return bytes.size() > kPreamble && bytes.substr(kPreamble).starts_with("DICM");
}

DicomFile::DicomFile(const Bytes& bytes) : bytes_(bytes) {
  using namespace std::string_view_literals;
  // Files from before the preamble start with group 8, in the implicit syntax.
  if (!isDicom(bytes.view()) && !bytes.view().starts_with("\x08\0"sv))
    fail("truncated, or not a DICOM file: it has no 'DICM' at byte 128");
  Walk walk{*this, bytes.view().substr(isDicom(bytes.view()) ? kPreamble + 4 : 0), false};
  while (walk.rest.starts_with("\2\0"sv)) walk.takeElement(0, true);
  syntax_ = text(DicomTag::kTransferSyntax);
  walk.implicit = syntax_.empty() || syntax_ == kImplicitSyntax;
  big_endian_ = syntax_ == "1.2.840.10008.1.2.2";
  if (syntax_ == "1.2.840.10008.1.2.1.99") {
    values_.clear();
    syntax_ = {};
    bytes_ = unpack(walk.rest, {}, Wrapping::kNone);
    walk.rest = bytes_.view();
  }
  while (!walk.rest.empty() && !hasPixels()) walk.takeElement(0, true);
  if (!hasPixels() && word(DicomTag::kRows, 0) > 0)
    fail("truncated: the file ends before its pixels");
}

std::string_view DicomFile::text(DicomTag tag, std::size_t frame) const {
  const auto found = values_.find(tag);
  if (found == values_.end()) return {};
  const std::vector<std::string_view>& values = found->second;
  // The frames' own come last, after any for the file as a whole.
  return trim(values[isPerFrame(tag) ? values.size() - frames() + frame : 0]);
}

bool DicomFile::isPerFrame(DicomTag tag) const {
  const auto found = values_.find(tag);
  return found != values_.end() && found->second.size() > 1 && found->second.size() >= frames();
}

std::vector<double> DicomFile::numbers(DicomTag tag, const std::vector<double>& otherwise,
                                       std::size_t frame) const {
  std::string value(text(tag, frame));
  std::ranges::replace(value, '\\', ' ');
  return value.empty() ? otherwise
                       : parseNumbers(value, otherwise.size(), "a tag of its geometry or scaling");
}

unsigned DicomFile::word(DicomTag tag, unsigned otherwise) const {
  const auto found = values_.find(tag);
  if (found == values_.end() || found->second[0].size() < 2) return otherwise;
  return loadAs<std::uint16_t>(found->second[0].data(), big_endian_);
}

std::size_t DicomFile::frames() const {
  const auto found = values_.find(DicomTag::kFrames);
  if (found == values_.end() || trim(found->second[0]).empty()) return 1;
  return std::max<std::size_t>(parseCount(trim(found->second[0]), "the number of frames"), 1);
}

DicomPixels DicomFile::pixels() const {
  if (!hasPixels()) fail("it holds no picture");
  if (word(DicomTag::kSamplesPerPixel, 1) != 1)
    fail("it is a colour picture, not a scan of grey values");
  const unsigned bits = word(DicomTag::kBitsAllocated, 0);
  if (bits == 1) fail("a DICOM segmentation is not read; save it as .seg.nrrd from 3D Slicer");
  if (bits != 8 && bits != 16 && bits != 32)
    fail("pixels of " + std::to_string(bits) + " bits are not read");
  const DicomPixels pixels{
      word(DicomTag::kColumns, 0), word(DicomTag::kRows, 0),
      scalarNamed((word(DicomTag::kSigned, 0) != 0 ? "int" : "uint") + std::to_string(bits))
          .value_or(SampleType::kUint8)};
  if (pixels.bytes() == 0) fail("it has no rows or no columns");
  checkLimit(std::max(pixels.rows, pixels.columns), kMaxAxisSamples, "samples on an axis");
  checkPromise(frames(),
               frame_starts_.empty() ? fragments_[0].size() / pixels.bytes() : frame_starts_.size(),
               "frames");
  // Even a blank slice of 4,096 by 4,096, with its tags, packs by less than this.
  constexpr std::size_t kBestPacking = 50000;
  checkPromise(saturatingProduct(frames(), pixels.bytes()) / kBestPacking, bytes_.size(),
               "bytes of packed pixels");
  return pixels;
}

void DicomFile::readFrame(std::size_t frame, char* out) const {
  const DicomPixels form = pixels();
  checkPromise(frame + 1, frames(), "frames");
  if (frame_starts_.empty()) {
    fragments_[0].copy(out, form.bytes(), frame * form.bytes());
  } else {
    std::string packed;
    const std::size_t end = frame + 1 < frames() ? frame_starts_[frame + 1] : fragments_.size();
    for (std::size_t i = frame_starts_[frame]; i < end; ++i) packed += fragments_[i];
    decodeFrame(syntax_, packed, form, out);
  }
  const auto tidy_as = [&]<class Sample>(Sample) {
    tidySamples<Sample>(out, form.rows * form.columns, word(DicomTag::kBitsStored, 32),
                        big_endian_);
  };
  using enum SampleType;
  if (form.scalar == kInt16) tidy_as(std::int16_t{});
  if (form.scalar == kUint16) tidy_as(std::uint16_t{});
  if (form.scalar == kInt32) tidy_as(std::int32_t{});
  if (form.scalar == kUint32) tidy_as(std::uint32_t{});
}

}  // namespace metamarch::io
