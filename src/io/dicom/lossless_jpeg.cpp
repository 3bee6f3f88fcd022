// Annex H of ITU-T T.81. Each sample is predicted from its neighbours to the left (a), above (b)
// and above left (c). The difference is stored as a Huffman code for its number of bits, and then
// those bits.
#include <array>

#include "io/dicom/codecs.hpp"
#include "io/failure.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {
namespace {

void requireSound(bool condition) {
  if (!condition)
    fail("its lossless JPEG data is damaged, or is not of the size that its tags give");
}

/// The bits of a scan, in which a byte 0xff is followed by a 0 that is no data.
class ScanBits {
 public:
  explicit ScanBits(std::string_view bytes) : rest_(bytes) {}

  /// The next 16, with zeros past the end.
  unsigned peek() {
    for (; count_ <= 48 && !rest_.empty(); count_ += 8) {
      const auto byte = static_cast<std::uint8_t>(rest_[0]);
      if (byte == 0xff && (rest_.size() < 2 || rest_[1] != 0)) break;  // A marker.
      rest_.remove_prefix(byte == 0xff ? 2 : 1);
      bits_ |= std::uint64_t{byte} << (56 - count_);
    }
    return bits_ >> 48;
  }

  unsigned take(int count) {
    const unsigned value = peek() >> (16 - count);
    requireSound(count <= count_);
    bits_ <<= count;
    count_ -= count;
    return value;
  }

  /// Passes the marker between two restart intervals.
  void restart() {
    while (rest_.starts_with("\xff\xff")) rest_.remove_prefix(1);
    requireSound(rest_.size() >= 2);
    *this = ScanBits(rest_.substr(2));
  }

 private:
  std::string_view rest_;
  std::uint64_t bits_ = 0;
  int count_ = 0;
};

/// The codes of each length follow those of the length before, counting up.
class HuffmanTable {
 public:
  /// Takes the number of codes of each length, and then their symbols.
  void define(std::string_view& segment) {
    requireSound(segment.size() >= 16);
    std::size_t total = 0;
    for (int i = 0; i < 16; ++i) total += counts_[i] = static_cast<std::uint8_t>(segment[i]);
    requireSound(segment.size() >= 16 + total);
    symbols_ = segment.substr(16, total);
    segment.remove_prefix(16 + total);
  }

  int takeSymbol(ScanBits& bits) const {
    const unsigned ahead = bits.peek();
    unsigned first_code = 0;
    unsigned first_symbol = 0;
    for (int length = 1;; ++length) {
      requireSound(length <= 16);
      if (const unsigned place = (ahead >> (16 - length)) - first_code;
          place < counts_[length - 1]) {
        bits.take(length);
        return static_cast<std::uint8_t>(symbols_[first_symbol + place]);
      }
      first_code = (first_code + counts_[length - 1]) * 2;
      first_symbol += counts_[length - 1];
    }
  }

 private:
  std::array<unsigned, 16> counts_{};
  std::string_view symbols_;
};

struct Scan {
  HuffmanTable table;
  int precision = 0;
  int predictor = 0;
  int shift = 0;             ///< Low bits that were dropped.
  std::size_t interval = 0;  ///< Samples between restarts, or 0.
};

/// Leaves `rest` at the scan's bits.
Scan takeHeaders(std::string_view& rest, const DicomPixels& form) {
  enum Marker { kFrame = 0xc3, kTables = 0xc4, kScan = 0xda, kInterval = 0xdd };
  requireSound(rest.starts_with("\xff\xd8"));
  rest.remove_prefix(2);
  std::array<HuffmanTable, 4> tables;
  for (Scan scan;;) {
    while (rest.starts_with("\xff\xff")) rest.remove_prefix(1);
    requireSound(rest.size() >= 4 && rest[0] == '\xff');
    const auto marker = static_cast<std::uint8_t>(rest[1]);
    const std::size_t length = loadAs<std::uint16_t>(&rest[2], true);
    requireSound(length >= 2 && length + 2 <= rest.size());
    std::string_view segment = rest.substr(4, length - 2);
    rest.remove_prefix(length + 2);
    const auto byte = [&](std::size_t at) -> unsigned {
      requireSound(at < segment.size());
      return static_cast<std::uint8_t>(segment[at]);
    };
    if (marker == kFrame) {
      scan.precision = static_cast<int>(byte(0));
      requireSound(byte(1) * 256 + byte(2) == form.rows &&
                   byte(3) * 256 + byte(4) == form.columns && byte(5) == 1);
    }
    if (marker == kInterval) scan.interval = byte(0) * 256 + byte(1);
    while (marker == kTables && !segment.empty()) {
      HuffmanTable& table = tables[byte(0) & 3];
      segment.remove_prefix(1);
      table.define(segment);
    }
    if (marker != kScan) continue;
    scan.table = tables[byte(2) >> 4 & 3];
    scan.predictor = static_cast<int>(byte(3));
    scan.shift = static_cast<int>(byte(5) & 15);
    requireSound(scan.predictor >= 1 && scan.predictor <= 7 && scan.precision > scan.shift &&
                 scan.precision <= 16);
    return scan;
  }
}

int takeDifference(const HuffmanTable& table, ScanBits& bits) {
  const int size = table.takeSymbol(bits);
  requireSound(size <= 16);
  if (size == 0 || size == 16) return size == 0 ? 0 : 32768;
  const int value = static_cast<int>(bits.take(size));
  return value >> (size - 1) != 0 ? value
                                  : value - (1 << size) + 1;  // A first bit of 0 is a minus.
}

}  // namespace

std::vector<std::uint16_t> decodeLosslessJpeg(std::string_view packed, const DicomPixels& form) {
  const Scan scan = takeHeaders(packed, form);
  const std::size_t width = form.columns;
  requireSound(form.rows * width / 8 <= packed.size());  // A sample takes at least a bit.
  std::vector<std::uint16_t> samples(form.rows * width);
  ScanBits bits(packed);
  for (std::size_t i = 0, since_restart = 0, column = 0; i < samples.size(); ++i, ++since_restart) {
    if (since_restart == scan.interval && since_restart > 0) {
      bits.restart();
      since_restart = 0;
    }
    int predicted = 1 << (scan.precision - scan.shift - 1);
    if (since_restart >= width && column > 0) {
      const int a = samples[i - 1];
      const int b = samples[i - width];
      const int c = samples[i - width - 1];
      predicted = std::array{a,          b, c, a + b - c, a + ((b - c) >> 1), b + ((a - c) >> 1),
                             (a + b) / 2}[scan.predictor - 1];
    } else if (since_restart > 0) {
      predicted = samples[since_restart < width ? i - 1 : i - width];
    }
    samples[i] = static_cast<std::uint16_t>(predicted + takeDifference(scan.table, bits));
    column = column + 1 < width ? column + 1 : 0;
  }
  for (std::uint16_t& sample : samples) sample = static_cast<std::uint16_t>(sample << scan.shift);
  return samples;
}

}  // namespace metamarch::io
