// What a VTK file holds, in the legacy format or in XML.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/reader.hpp"
#include "io/scalar.hpp"

namespace metamarch::io {

struct VtkArray {
  std::string name{};
  std::string section{};  ///< "scalars", "colorscalars", "field" and so on.
  std::uint64_t tuples = 0;
  std::uint64_t components = 1;
  Bytes data{};
  SampleType scalar = SampleType::kFloat32;
  bool big_endian = false;
  std::function<Bytes()> decode{};  ///< If it is set, `data` is yet to come from it.

  Bytes bytes() const { return decode ? decode() : data; }
};

struct VtkFile {
  std::string dataset;  ///< "structuredpoints", "polydata" and so on.
  std::optional<std::array<std::uint64_t, 3>> dims{};
  std::vector<double> first_index{0, 0, 0};
  std::vector<double> spacing{1, 1, 1};
  std::vector<double> origin{0, 0, 0};
  std::vector<double> direction{1, 0, 0, 0, 1, 0, 0, 0, 1};  ///< A matrix, row by row.
  std::optional<VtkArray> points{};
  std::vector<VtkArray> point_data{};
  std::vector<VtkArray> cell_data{};
};

/// An image is a volume, and the points of any other data set are particles.
Reader readerOf(const VtkFile& file, const OpenFile& opened);

}  // namespace metamarch::io
