// A faster sheet::Neighborhood, for the loops that do little else. It copies the runs of the eight
// patches that meet at a corner, so a lookup is two loads from a fixed table and two from these.
#pragma once

#include <algorithm>

#include "sheet/patch.hpp"

namespace metamarch::cpu {

struct RunAndBit {
  std::uint8_t run;
  std::uint8_t bit;
};

/// sheet::spotOf, by a cell's id.
inline constexpr auto kSpotOfCell = [] {
  std::array<std::uint16_t, 64 * kBrickCells> spots{};
  for (int id = 0; id < 64 * kBrickCells; ++id)
    spots[id] = static_cast<std::uint16_t>(sheet::spotOf(id));
  return spots;
}();

/// A patch's cells need edges from the patches after it, and its edges need cells from those
/// before.
template <bool OfEdges>
class NearRuns {
 public:
  static constexpr int kSpots = sheet::kSpots;

  METAMARCH_HD NearRuns(const sheet::SheetView& view, const sheet::Patch& own) {
    for (int corner = 0; corner < 8; ++corner) {
      const sheet::Index index = own.around[sideOf(corner)];
      const sheet::Patch& patch = view.patches[index];
      const sheet::Tally firsts = view.firsts[index];
      const auto first = static_cast<sheet::Index>(OfEdges ? firsts.first : firsts.second);
      for (int run = 0; run < kRuns; ++run) {
        bits_[corner * kRuns + run] = patch.runs[kRange.first + run];
        firsts_[corner * kRuns + run] = first + patch.before[kRange.first + run];
      }
    }
  }

  /// The table's entry for a spot. For an edge, add kSpots times its axis.
  static constexpr const RunAndBit* place(sheet::Spot spot) { return &kPlaces[spot]; }

  METAMARCH_HD sheet::Index index(RunAndBit at) const {
    return firsts_[at.run] + countBits(bits_[at.run] & lowBits(at.bit));
  }

  /// In its lowest bit.
  METAMARCH_HD Bits presence(RunAndBit at) const { return bits_[at.run] >> at.bit; }

  /// The side of the patch that a corner of the eight is on, and a run is in.
  static constexpr int sideOf(int corner) {
    return (OfEdges ? sheet::kOwnSide : 0) + (corner & 1) + 3 * (corner >> 1 & 1) +
           9 * (corner >> 2);
  }

  static constexpr int kRuns = OfEdges ? 3 * kBrickCells : kBrickCells;

 private:
  static constexpr sheet::Runs kRange = OfEdges ? sheet::edgeRuns() : sheet::cellRuns();

  static constexpr std::array<RunAndBit, 3 * kSpots> kPlaces = [] {
    std::array<RunAndBit, 3 * kSpots> places{};
    for (int i = 0; i < 3 * kSpots; ++i) {
      const int entry = sheet::kHostTables.spots[i % kSpots];
      const int side = (entry >> 9) - (OfEdges ? sheet::kOwnSide : 0);
      const int z = entry >> 6 & 7;
      const int corner = side % 3 + 2 * (side / 3 % 3) + 4 * (side / 9);
      places[i] = {static_cast<std::uint8_t>(corner * kRuns + (OfEdges ? 3 * z + i / kSpots : z)),
                   static_cast<std::uint8_t>(entry & 63)};
    }
    return places;
  }();

  Bits bits_[8 * kRuns];
  sheet::Index firsts_[8 * kRuns];
};

}  // namespace metamarch::cpu
