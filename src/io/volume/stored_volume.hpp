// A volume as a file lays it out. Each format fills one in from its header, and the rest is shared.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/reader.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {

struct Axis {
  static constexpr int kFrames = 3;

  std::uint64_t size = 1;
  int role = kFrames;  ///< 0, 1 or 2 for the grid's i, j and k.
};

struct StoredVolume {
  Bytes data;  ///< From the first sample on.
  SampleType scalar = SampleType::kUint8;
  bool big_endian = false;
  /// Fastest first: i, j and k once each, and any number of axes that together count the frames.
  std::vector<Axis> axes;
  Affine transform = Volume().transform;
  double value_scale = 1;
  double value_offset = 0;
  std::string units;
  std::string world;
  std::vector<Warning> warnings;

  /// These throw Error unless the axes describe a volume within the limits.
  std::uint64_t sampleCount() const;
  std::uint64_t byteCount() const { return sampleCount() * sizeOf(scalar); }

  /// Sets `data` from the numbers at the front of `text`, and removes those.
  void parseData(std::string_view& text);

  /// Samples that are parsed from text have the volume's own type and this machine's byte order.
  void markParsed();

  /// Sets the world step along one of the grid's axes, or the first sample's place for 3.
  void setColumn(std::size_t column, std::span<const double> vector, double factor = 1);
};

/// Checks that the data is all there and that the transform can be inverted.
Reader volumeReader(StoredVolume stored);

}  // namespace metamarch::io
