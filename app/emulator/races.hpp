// Finds data races by the happens-before relation (Lamport, 1978), as FastTrack does (Flanagan and
// Freund, 2009). Two accesses race if they touch the same byte, one of them changes it, and nothing
// in the program puts one before the other. So a race is found whichever thread happened to win.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "app/emulator/runtime.hpp"

namespace metamarch::emulator {

/// One access to one four-byte word.
struct Touch {
  std::uint32_t time = 0;  ///< Accesses are numbered from 1, as the emulator makes them.
  std::uint32_t code = 0;
  std::int32_t block = 0;
  std::int16_t thread = 0;
  std::uint8_t bytes = 0;  ///< A bit for each byte of the word.
  Access access = Access::kRead;
};

/// What is remembered of a word.
struct History {
  Touch write;
  // Of two, at least one belongs to another thread than the one that comes to write.
  std::array<Touch, 2> reads;
  std::array<Touch, 2> atomics;
};

class RaceDetector {
 public:
  void beginLaunch();
  void beginBlock(int threads);
  void barrier() { barrier_ = now_; }
  void syncWarp(int warp, unsigned lanes);
  void fence() { fences_.back() = now_; }

  /// Gives the touch its time, and adds it. Returns an earlier one that races with it, or one whose
  /// time is 0.
  Touch add(History& history, Touch touch);

 private:
  bool before(const Touch& earlier, const Touch& later) const;
  void remember(std::array<Touch, 2>& slots, const Touch& touch) const;

  std::uint32_t now_ = 0;
  std::uint32_t barrier_ = 0;          ///< When this block last passed one.
  std::uint32_t atomic_ = 0;           ///< When this block last made one.
  std::vector<std::uint32_t> fences_;  ///< When each block so far last made one.
  /// A vector clock for each thread: up to what time it has seen each lane of its warp.
  std::vector<std::array<std::uint32_t, kLanes>> seen_;
};

}  // namespace metamarch::emulator
