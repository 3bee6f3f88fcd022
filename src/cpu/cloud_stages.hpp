// Runs a cloud's stages for a range of items, with the widest instructions at hand.
#pragma once

#include <cstring>

#include "cloud/processor.hpp"

namespace metamarch::cpu {

/// The team of cloud/lists.hpp, of one thread.
struct Alone {
  static constexpr int kLanes = 1;

  static METAMARCH_HD int lane() { return 0; }
  static METAMARCH_HD void sync() {}
  static METAMARCH_HD void add(std::uint32_t& to, std::uint32_t value) { to += value; }

  /// The answers go to bytes first, so that the loop can be vectorised. A multiplication then
  /// gathers the low bits of eight bytes in the top one.
  template <class Holds>
  static METAMARCH_HD Bits vote(const Holds& holds) {
    std::uint8_t answers[64];
    for (int row = 0; row < 8; ++row) {
      for (int i = 0; i < 8; ++i) answers[8 * row + i] = holds(8 * row + i);
    }
    Bits bits = 0;
    for (int row = 0; row < 8; ++row) {
      Bits eight = 0;
      std::memcpy(&eight, answers + 8 * row, 8);
      bits |= eight * 0x0102040810204080 >> 56 << 8 * row;
    }
    return bits;
  }
};

void runStage(const cloud::Stage& stage, std::size_t first, std::size_t end);

}  // namespace metamarch::cpu
