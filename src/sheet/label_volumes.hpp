// Gives each smoothed label the volume of its voxels, and keeps neighbours from overlapping.
#pragma once

#include "sheet/smoothing.hpp"

namespace metamarch::sheet {

/// Volumes are summed as integers of this many to a voxel, so their order does not matter.
inline constexpr float kVolumeUnits = 0x1p24F;

/// Measures each patch's share of its part's volume, less its share of the voxels. By the
/// divergence theorem, either is the sum over the surface of its height times its area seen from
/// above.
struct MeasureExcess {
  SheetView sheet;
  const float* depths;
  Tally* excesses;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    const auto units = [](float volume) {
      return static_cast<std::int64_t>(volume * kVolumeUnits);
    };
    std::int64_t excess = 0;
    const auto* ids = team.list(patch, cellRuns());
    for (int i = team.lane(); i < patch.cell_count; i += Team::kLanes) {
      const int inside = patch.caseAt(ids[i]);
      const CellPattern& pattern = tables().patterns[inside];
      const auto corner = [&](int n) {
        const int edge = pattern.corners[n];
        return pointOn(directed(inside, edge),
                       depths[Neighborhood{sheet, patch}.edgeOfCell(spotOf(ids[i]), edge).index]);
      };
      float area = 0;
      float volume = 0;
      for (int n = 0; n < 3 * pattern.triangles; n += 3) {
        const Triple a = corner(n);
        const Triple b = corner(n + 1);
        const Triple c = corner(n + 2);
        const float seen = ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
        area += seen;
        volume += seen * (a.z + b.z + c.z) / 3;
      }
      // The voxels' face, if there is one, is half way up the cell's first edge along z.
      const auto face = static_cast<float>((inside & 1) - (inside >> 4 & 1));
      excess += units(volume - face / 2) + units(area - face) * (patch.first.z + (ids[i] >> 6));
    }
    const std::uint64_t total = team.sum(static_cast<std::uint64_t>(excess));
    if (team.lane() == 0) excesses[index] = {total, 0};
  }
};

/// Moves all of a part's crossings alike, by about enough to cancel its excess.
struct CancelExcess {
  SheetView sheet;
  SmoothingView smoothing;
  const Tally* excesses;  ///< Scanned.

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    // The area that moves with a crossing is 1 on a flat wall, and about 0.6 on a slanted one.
    constexpr float kAreaOfCrossing = 0.75F;
    const Patch& patch = sheet.patches[index];
    if (patch.edge_count == 0) return;
    const Index from = sheet.parts[patch.part].first_patch;
    const Index to = sheet.parts[patch.part + 1].first_patch;
    const auto excess = static_cast<std::int64_t>(excesses[to].first - excesses[from].first);
    const auto crossings = static_cast<float>(sheet.firsts[to].first - sheet.firsts[from].first);
    const float step = static_cast<float>(excess) / (kVolumeUnits * kAreaOfCrossing * crossings);
    for (int i = team.lane(); i < patch.edge_count; i += Team::kLanes) {
      const std::uint64_t own = sheet.firsts[index].first + i;
      const LinkInfo info = smoothing.infos[own];
      if (info.has(LinkInfo::kCap)) continue;
      smoothing.depths[own] = scalar::allowedDepth(
          smoothing.depths[own] - step, info.has(LinkInfo::kThin), sheet.setting.placement.margin);
    }
  }
};

/// An edge between two labels has a crossing of each. Where those have met or passed each other,
/// both step back.
struct KeepApart {
  SheetView sheet;
  const float* depths;
  float* results;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index index) const {
    const Patch& patch = sheet.patches[index];
    const float margin = sheet.setting.placement.margin;
    const auto* ids = team.list(patch, edgeRuns());
    for (int i = team.lane(); i < patch.edge_count; i += Team::kLanes) {
      const std::uint64_t own = sheet.firsts[index].first + i;
      const int run = 3 * (ids[i] >> 6 & 7) + edgeAxisOf(ids[i]);
      const int bit = ids[i] & 63;
      float depth = depths[own];
      for (Index next = patch.sibling; next != index; next = sheet.patches[next].sibling) {
        const Patch& other = sheet.patches[next];
        if (!hasBit(other.runs[run], bit)) continue;
        const float both = depth + depths[sheet.firsts[next].first + other.before[run] +
                                          countBits(other.runs[run] & lowBits(bit))];
        const float room = 1 - 2 * margin;
        if (both > room) depth = scalar::maxOf(depth * room / both, margin);
        break;
      }
      results[own] = depth;
    }
  }
};

}  // namespace metamarch::sheet
