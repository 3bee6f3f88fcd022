// A DICOM series as a volume. Slices go in the order of their positions, whatever their files are
// called.
#include <algorithm>

#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/dicom/series.hpp"
#include "io/failure.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

/// Positions are written with few digits, so a slice may lie this share of a step from its even
/// place.
constexpr double kUnevenShare = 0.1;

/// Sorts the slices, and returns how many lie at each position: one for each time, echo or
/// direction.
std::size_t sortSlices(DicomSeries& series, const Vec3& normal) {
  std::vector<DicomSlice>& slices = series.slices;
  std::ranges::stable_sort(slices, {}, &DicomSlice::instance);
  if (!std::ranges::all_of(slices,
                           [](const DicomSlice& slice) { return slice.position.has_value(); })) {
    series.warnings.push_back({"its slices have no positions; stacked them in order, " +
                                   showNumber(series.thickness) + " apart",
                               {{Parameter::kSpacing}}});
    for (std::size_t i = 0; i < slices.size(); ++i)
      slices[i].position = scaled(normal, static_cast<double>(i) * series.thickness);
  }
  const double same = 1e-3 * length(series.steps[0]);
  const auto height = [&](const DicomSlice& slice) {
    return std::round(dot(slice.position.value_or(Vec3{}), normal) / same);
  };
  std::ranges::stable_sort(slices, {}, height);
  const std::size_t repeats = std::ranges::count(slices, height(slices[0]), height);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    const bool starts_position = i == 0 || height(slices[i]) != height(slices[i - 1]);
    if (starts_position != (i % repeats == 0) || slices.size() % repeats != 0)
      fail(
          "some positions have more slices than others: a file of the series is missing, or is "
          "there twice");
  }
  if (slices.size() == repeats)
    fail("it is one slice, with no others of its series beside it; a volume needs 2 or more");
  return repeats;
}

/// From one slice to the next. With a tilted gantry that is not along their normal.
Vec3 evenStep(const std::vector<DicomSlice>& slices, std::size_t repeats, bool must_be_even) {
  const std::size_t steps = slices.size() / repeats - 1;
  const auto at = [&](std::size_t k) { return slices[k * repeats].position.value_or(Vec3{}); };
  const Vec3 step = scaled(difference(at(steps), at(0)), 1.0 / static_cast<double>(steps));
  std::vector<double> gaps;
  double worst = 0;
  for (std::size_t k = 1; k <= steps; ++k) {
    gaps.push_back(length(difference(at(k), at(k - 1))));
    worst = std::max(worst,
                     length(difference(at(k), sum(at(0), scaled(step, static_cast<double>(k))))));
  }
  if (must_be_even && worst > kUnevenShare * length(step)) {
    const auto [least, most] = std::ranges::minmax(gaps);
    fail("its slices are unevenly spaced, from " + showNumber(least, 4) + " to " +
             showNumber(most, 4) +
             " mm apart, so a file may be missing; resample it in 3D Slicer, or give a spacing to "
             "stack them evenly",
         {{Parameter::kSpacing}});
  }
  return step;
}

/// `rescaled` makes them floats, each with its own slice's slope and intercept applied.
Bytes readSlices(const DicomSeries& series, const OpenFile& opened, const DicomFile& own,
                 std::size_t size, bool rescaled) {
  const std::shared_ptr<char> data = allocateSamples(size);
  const std::size_t count = series.pixels.rows * series.pixels.columns;
  parallelFor(series.slices.size(), [&](std::size_t i) {
    const DicomSlice& slice = series.slices[i];
    char* out = data.get() + i * (size / series.slices.size());
    std::string stored(rescaled ? series.pixels.bytes() : 0, '\0');
    const auto read = [&](const DicomFile& file) {
      if (file.pixels() != series.pixels) fail("it has changed since it was opened");
      file.readFrame(slice.frame, rescaled ? stored.data() : out);
    };
    try {
      slice.path == opened.path ? read(own) : read(DicomFile(Bytes::map(slice.path)));
    } catch (const Error& error) {
      throw slice.path == opened.path ? error : error.at(slice.path.filename().string());
    }
    const Column values{stored.data(), sizeOf(series.pixels.scalar), series.pixels.scalar};
    for (std::size_t k = 0; rescaled && k < count; ++k)
      reinterpret_cast<float*>(out)[k] =
          static_cast<float>(values.at(k) * slice.slope + slice.intercept);
  });
  return {data, {data.get(), size}};
}

}  // namespace

Reader openDicom(const OpenFile& file) {
  const DicomFile own(file.bytes);
  DicomSeries series = seriesOf(file.path, own);
  const Vec3 across = cross(series.steps[0], series.steps[1]);
  const std::size_t repeats = sortSlices(series, scaled(across, 1 / length(across)));
  const std::vector<DicomSlice>& slices = series.slices;

  StoredVolume stored;
  stored.axes = {
      {series.pixels.columns, 0}, {series.pixels.rows, 1}, {repeats}, {slices.size() / repeats, 2}};
  stored.setColumn(0, series.steps[0]);
  stored.setColumn(1, series.steps[1]);
  stored.setColumn(2, evenStep(slices, repeats, !file.options.spacing));
  stored.setColumn(3, slices[0].position.value_or(Vec3{}));
  stored.world = "LPS";
  stored.units = "mm";
  stored.warnings = series.warnings;
  // PET scales each slice by itself.
  const bool rescaled = std::ranges::any_of(slices, [&](const DicomSlice& slice) {
    return slice.slope != slices[0].slope || slice.intercept != slices[0].intercept;
  });
  stored.scalar = rescaled ? SampleType::kFloat32 : series.pixels.scalar;
  stored.value_scale = rescaled ? 1 : slices[0].slope;
  stored.value_offset = rescaled ? 0 : slices[0].intercept;
  stored.data = readSlices(series, file, own, stored.byteCount(), rescaled);
  Reader reader = volumeReader(std::move(stored));
  for (const DicomSlice& slice : slices) {
    if (slice.path != file.path && slice.frame == 0) reader.data_files.push_back(slice.path);
  }
  return reader;
}

}  // namespace metamarch::io
