// Whole numbers alone say little, since a scan has them too. What tells is a row of samples:
//
//   labels                   7 7 7 7 2 2 2 9 9 9 9     flat, and then any other value
//   a smooth field, few bits 2 2 2 3 3 3 4 4 5 5 5     flat, and then the next value up or down
//   a scan                   31 28 35 90 97 92 40      seldom flat
#include "choose/label_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/median.hpp"
#include "choose/volume_texture.hpp"
#include "choose/volume_values.hpp"
#include "metamarch/choose.hpp"

namespace metamarch {
namespace {

constexpr std::size_t kVoxelsStudied = 1 << 15;
constexpr std::size_t kFewLabels = 6;  ///< So few may well be nested, each round the next.

using Place = std::array<int, 3>;

/// NaN is the background, like 0.
struct Voxel {
  Place place;
  Exact value;
  std::array<Exact, 3> next;  ///< Along each axis; at its end, the one before.
};

/// In the order of their values.
std::vector<Voxel> readVoxels(const Volume& volume, const std::vector<Place>& places) {
  const auto read = [&](const Place& place) {
    const Exact value = exactValue(volume, offsetOf(volume, place));
    return std::isnan(value) ? 0 : value;
  };
  std::vector<Voxel> voxels(places.size());
  parallelFor(places.size(), [&](std::size_t i) {
    voxels[i] = {places[i], read(places[i]), {}};
    for (int axis = 0; axis < 3; ++axis) {
      Place beside = places[i];
      beside[axis] += beside[axis] + 1 < volume.dims[axis] ? 1 : -1;
      voxels[i].next[axis] = read(beside);
    }
  });
  std::ranges::stable_sort(voxels, {}, &Voxel::value);
  return voxels;
}

/// The first few samples of each slice that differ from the background.
std::vector<Place> findOthers(const Volume& volume, double background) {
  const Strides strides = stridesOf(volume);
  std::array axes{0, 1, 2};  // Fastest in memory first.
  std::ranges::sort(axes, {}, [&](int axis) { return std::abs(strides[axis]); });
  std::vector<std::vector<Place>> of_slice(volume.dims[axes[2]]);
  parallelFor(of_slice.size(), [&](std::size_t slice) {
    ValueBuffer buffer;
    std::vector<Place>& found = of_slice[slice];
    Place place{};
    place[axes[2]] = static_cast<int>(slice);
    for (int row = 0; row < volume.dims[axes[1]] && found.size() < kVoxelsStudied / 8; ++row) {
      place[axes[0]] = 0;
      place[axes[1]] = row;
      const SampleRun run{offsetOf(volume, place), strides[axes[0]],
                          static_cast<std::size_t>(volume.dims[axes[0]])};
      for (std::size_t done = 0; done < run.count; done += buffer.size()) {
        for (const double value : readValues(volume, run.part(done, buffer.size()), buffer)) {
          if ((std::isnan(value) ? 0 : value) != background) found.push_back(place);
          ++place[axes[0]];
        }
      }
    }
  });
  std::vector<Place> places;
  for (const auto& found : of_slice) places.insert(places.end(), found.begin(), found.end());
  return places;
}

/// The voxels of one value.
using Region = std::span<const Voxel>;

std::vector<Region> regionsOf(const std::vector<Voxel>& voxels) {
  std::vector<Region> regions;
  for (auto at = voxels.begin(); at != voxels.end(); at += std::ssize(regions.back())) {
    regions.emplace_back(at,
                         std::ranges::upper_bound(at, voxels.end(), at->value, {}, &Voxel::value));
  }
  return regions;
}

/// An even selection. If that finds next to nothing but one value, the rest is searched for.
std::vector<Voxel> takeVoxels(const Volume& volume) {
  std::vector<Place> places;
  const std::size_t step = samplingStep(volume, kVoxelsStudied);
  for (std::size_t i = 0; i < sampleCount(volume); i += step) places.push_back(placeOf(volume, i));
  std::vector<Voxel> voxels = readVoxels(volume, places);
  const Exact middle = voxels[voxels.size() / 2].value;
  const std::size_t others = voxels.size() - std::ranges::count(voxels, middle, &Voxel::value);
  if (step == 1 || others >= 100) return voxels;
  const std::vector<Place> found = findOthers(volume, static_cast<double>(middle));
  for (std::size_t i = 0; i < found.size(); i += found.size() / kVoxelsStudied + 1)
    places.push_back(found[i]);
  return readVoxels(volume, places);
}

/// The share of neighbours that are equal. The two commonest values are left out, since a scan too
/// may have a flat background, and be flat where it saturates.
double flatness(std::vector<Region> regions) {
  std::ranges::stable_sort(regions, std::greater(), &Region::size);
  double pairs = 0;
  double equal = 0;
  for (const Region& region : std::span(regions).subspan(2)) {
    for (const Voxel& voxel : region) equal += 1.0 * std::ranges::count(voxel.next, voxel.value);
    pairs += 3.0 * region.size();
  }
  return equal / pairs;
}

/// Shares of the values, each of which counts once however many voxels it has.
struct Borders {
  double stepwise = 0;       ///< Those that mostly border on the next value up or down.
  double on_background = 0;  ///< Those that border on 0 somewhere.
};

Borders bordersOf(const std::vector<Region>& regions) {
  const std::ptrdiff_t reach = regions.size() > 24 ? 2 : 1;
  std::vector<int> lead(regions.size());  // Of contacts within reach over those beyond it.
  std::vector<bool> on_background(regions.size());
  const auto value_of = [](const Region& region) { return region[0].value; };
  for (std::ptrdiff_t rank = 0; rank < std::ssize(regions); ++rank) {
    for (const Voxel& voxel : regions[rank]) {
      for (const Exact next : voxel.next) {
        if (next == voxel.value) continue;
        const std::ptrdiff_t other =
            std::ranges::lower_bound(regions.begin(), regions.end() - 1, next, {}, value_of) -
            regions.begin();
        for (const std::ptrdiff_t side : {rank, other}) {
          lead[side] += std::abs(other - rank) <= reach ? 1 : -1;
          if (next == 0 || voxel.value == 0) on_background[side] = true;
        }
      }
    }
  }
  const double seen = 1.0 * (std::ssize(lead) - std::ranges::count(lead, 0));
  return {1.0 * std::ranges::count_if(lead, [](int by) { return by > 0; }) / std::max(seen, 1.0),
          1.0 * std::count(on_background.begin(), on_background.end(), true) / regions.size()};
}

/// Whether each value keeps to one place. In a scan that was enlarged, it turns up all over.
bool areCompact(const Volume& volume, const std::vector<Region>& regions) {
  std::vector<double> spans;
  for (const Region& region : regions) {
    if (region.size() < 2) continue;
    double span = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int apart = std::abs(region.front().place[axis] - region.back().place[axis]);
      if (apart > 2) span = std::max(span, 1.0 * apart / volume.dims[axis]);
    }
    spans.push_back(span);
  }
  return !spans.empty() && median(std::move(spans)) < 0.25;
}

bool looksLabelled(const Volume& volume, const std::vector<Region>& regions) {
  const bool few = regions.size() <= kFewLabels;
  if (few && regions[0][0].value >= 0) return true;
  const double flat = flatness(regions);
  const Borders borders = bordersOf(regions);
  if (few) return flat > 0.55 && borders.stepwise < 1;
  // Slabs that are numbered in order look stepwise, but they end abruptly at the background.
  if (borders.stepwise > 0.7) return flat > 0.75 && borders.on_background > 0.7;
  return flat > (regions.size() <= 128 ? 0.55 : 0.8) ||
         (flat > 0.36 && areCompact(volume, regions));
}

bool isWhole(Exact value) {
  return value == std::floor(value) && value >= -0x1p63L && value < 0x1p64L;
}

/// Looks at every sample, since one that is not whole would make meshing fail.
bool isAllWhole(const Volume& volume) {
  if (!holdsFloats(volume) && volume.value_scale == 1 && volume.value_offset == 0) return true;
  const auto add = [](int& faulty, double value) {
    const bool small_and_whole =
        std::abs(value) < 1e15 && static_cast<double>(static_cast<std::int64_t>(value)) == value;
    if (!small_and_whole && !std::isnan(value) && !isWhole(value)) faulty = 1;
  };
  return reduceValues(volume, 0, add, std::bit_or()) == 0;
}

/// Two values are labels unless one that is not 0 stands for the background.
bool areTwoLabels(const Volume& volume, Exact low, Exact high) {
  if (low < 0 && high > 0) return false;
  const double share = borderShareFrom(volume, static_cast<double>((low + high) / 2));
  const bool told_apart = static_cast<double>(low) < static_cast<double>(high);
  return !told_apart || !((share > 0.995 && high != 0) || (share < 0.005 && low != 0));
}

}  // namespace

VolumeKind kindOf(const Volume& volume) {
  const std::vector<Voxel> voxels = takeVoxels(volume);
  MappedFile::checkHolderOf(volume.data);
  const std::vector<Region> regions = regionsOf(voxels);
  if (regions.size() < 2) return VolumeKind::kField;
  const bool two = regions.size() == 2;
  const bool labelled =
      std::ranges::all_of(regions, [](const Region& region) { return isWhole(region[0].value); }) &&
      (two ? areTwoLabels(volume, voxels.front().value, voxels.back().value)
           : looksLabelled(volume, regions));
  if (labelled && isAllWhole(volume)) return VolumeKind::kLabels;
  return two ? VolumeKind::kMask : VolumeKind::kField;
}

std::optional<Choice<Labels>> chooseLabels(const Volume& volume) {
  requireOnHost(volume);
  if (kindOf(volume) != VolumeKind::kLabels) return std::nullopt;
  return Choice<Labels>{{}, Reason::kFlatRegions};
}

}  // namespace metamarch
