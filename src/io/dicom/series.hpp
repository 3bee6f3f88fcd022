// Finding the slices of a DICOM series among the files of a folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/dicom/dicom_file.hpp"
#include "io/reader.hpp"

namespace metamarch::io {

/// One frame of one file. It keeps no file open, since a series may have thousands.
struct DicomSlice {
  std::filesystem::path path;
  std::size_t frame;
  std::optional<Vec3> position;  ///< Of its first pixel.
  double instance;
  double slope;
  double intercept;
};

struct DicomSeries {
  DicomPixels pixels;
  std::array<Vec3, 2> steps;  ///< From a pixel to the next in its row, and to the one below it.
  double thickness;  ///< What stands for the step between slices where they have no positions.
  std::vector<DicomSlice> slices;
  std::vector<Warning> warnings;
};

/// The series that a file belongs to. One of several frames is a series on its own.
DicomSeries seriesOf(const std::filesystem::path& path, const DicomFile& file);

}  // namespace metamarch::io
