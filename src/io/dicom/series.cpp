#include "io/dicom/series.hpp"

#include <algorithm>
#include <fstream>

#include "base/matrix.hpp"
#include "base/text.hpp"
#include "io/failure.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kMostFolderEntries = 200'000;

/// In order of their names.
template <class Iterator>
std::vector<std::filesystem::path> dicomFilesIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  std::size_t entries = 0;
  for (Iterator at(folder.empty() ? "." : folder, error); !error && at != Iterator();
       at.increment(error)) {
    checkLimit(++entries, kMostFolderEntries, "files in a folder");
    // macOS leaves a "._" file beside each real one.
    if (!at->path().filename().string().starts_with('.') && isDicomFile(at->path()))
      paths.push_back(folder.empty() ? at->path().filename() : at->path());
  }
  std::ranges::sort(paths);
  return paths;
}

/// Calls `visit` for each that holds a picture. A failure names the file.
void forEachPicture(
    const std::vector<std::filesystem::path>& paths,
    const std::function<void(const std::filesystem::path&, const DicomFile&)>& visit) {
  for (const std::filesystem::path& path : paths) {
    try {
      if (const DicomFile file(Bytes::map(path)); file.hasPixels()) visit(path, file);
    } catch (const Error& error) {
      throw error.kind() == Error::Kind::kIo ? error : error.at(path.filename().string());
    }
  }
}

std::array<Vec3, 2> stepsOf(const DicomFile& file) {
  const std::vector<double> ways = file.numbers(DicomTag::kOrientation, {1, 0, 0, 0, 1, 0});
  const std::vector<double> spacing =
      file.numbers(DicomTag::kPixelSpacing, {1, 1});  // Between rows first.
  return {scaled({ways[0], ways[1], ways[2]}, spacing[1]),
          scaled({ways[3], ways[4], ways[5]}, spacing[0])};
}

void addSlices(const std::filesystem::path& path, const DicomFile& file, DicomSeries& series) {
  const Vec3 normal = cross(series.steps[0], series.steps[1]);
  std::vector<double> offsets(file.frames());
  for (std::size_t frame = 0; frame < offsets.size(); ++frame)
    offsets[frame] = static_cast<double>(frame) * series.thickness;
  offsets = file.numbers(DicomTag::kFrameOffsets, offsets);
  for (std::size_t frame = 0; frame < offsets.size(); ++frame) {
    const auto number = [&](DicomTag tag, double otherwise) {
      return file.numbers(tag, {otherwise}, frame)[0];
    };
    DicomSlice slice{path,
                     frame,
                     {},
                     number(DicomTag::kInstanceNumber, 0),
                     number(DicomTag::kSlope, 1) * number(DicomTag::kDoseScale, 1),
                     number(DicomTag::kIntercept, 0)};
    if (!file.text(DicomTag::kPosition, frame).empty()) {
      const std::vector<double> at = file.numbers(DicomTag::kPosition, {0, 0, 0}, frame);
      const double offset = file.isPerFrame(DicomTag::kPosition) ? 0 : offsets[frame] - offsets[0];
      slice.position = sum({at[0], at[1], at[2]}, scaled(normal, offset / length(normal)));
    }
    if (!std::isfinite(slice.instance + length(slice.position.value_or(Vec3{}))))
      fail("a slice's place is not finite");
    series.slices.push_back(slice);
  }
}

}  // namespace

bool isDicomFile(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  if (isOneOf(extensionOf(path), ".dcm .dicom .ima")) return true;
  std::string start(132, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return isDicom(start);
}

std::optional<std::filesystem::path> onlySeriesIn(const std::filesystem::path& folder) {
  struct Found {
    std::filesystem::path first;
    std::string number;
    std::size_t files = 0;
  };
  std::map<std::string, Found> all;
  forEachPicture(dicomFilesIn<std::filesystem::recursive_directory_iterator>(folder),
                 [&](const std::filesystem::path& path, const DicomFile& file) {
                   Found& found = all[std::string(file.text(DicomTag::kSeriesUid))];
                   // Not the very first, which may be a localiser that faces another way.
                   if (found.files++ < 4)
                     found = {path, std::string(file.text(DicomTag::kSeriesNumber)), found.files};
                 });
  if (all.size() <= 1) return all.empty() ? std::nullopt : std::optional(all.begin()->second.first);
  constexpr std::size_t kMostListed = 12;
  std::string list;
  std::size_t listed = 0;
  for (const auto& [uid, found] : all) {
    if (++listed > kMostListed) break;
    list += "\n  " + found.first.lexically_relative(folder).string() + ": series " +
            quote(found.number) + ", " + showCount(found.files) +
            (found.files == 1 ? " file" : " files");
  }
  fail("the folder holds " + showCount(all.size()) +
       " DICOM series; open any file of the one that you want, such as" + list);
}

DicomSeries seriesOf(const std::filesystem::path& path, const DicomFile& file) {
  const double thickness = file.numbers(DicomTag::kSpacingBetweenSlices,
                                        file.numbers(DicomTag::kSliceThickness, {1}))[0];
  DicomSeries series{file.pixels(), stepsOf(file), thickness != 0 ? thickness : 1, {}, {}};
  if (!std::isnormal(length(cross(series.steps[0], series.steps[1]))))
    fail("its orientation or its pixel spacing is zero or not finite");
  addSlices(path, file, series);
  std::error_code ignored;
  if (file.frames() > 1 || !std::filesystem::exists(path, ignored)) return series;

  std::size_t strays = 0;
  forEachPicture(dicomFilesIn<std::filesystem::directory_iterator>(path.parent_path()),
                 [&](const std::filesystem::path& other_path, const DicomFile& other) {
                   if (other_path.filename() == path.filename() ||
                       other.text(DicomTag::kSeriesUid) != file.text(DicomTag::kSeriesUid))
                     return;
                   const std::array<Vec3, 2> steps = stepsOf(other);
                   const double apart = length(difference(steps[0], series.steps[0])) +
                                        length(difference(steps[1], series.steps[1]));
                   if (other.pixels() == series.pixels && apart < 1e-3 * length(series.steps[0])) {
                     addSlices(other_path, other, series);
                   } else {
                     ++strays;
                   }
                 });
  if (strays > 0)
    series.warnings.emplace_back("left out " + showCount(strays) +
                                 " of the series' pictures, for another size or direction");
  return series;
}

}  // namespace metamarch::io
