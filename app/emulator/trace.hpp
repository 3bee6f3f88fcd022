// What the emulator saw of one launch.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/emulator/runtime.hpp"

namespace metamarch::emulator {

inline constexpr int kSectorBytes = 32;
inline constexpr int kBanks = 32;
inline constexpr int kBankBytes = 4;

struct Finding {
  enum class Kind {
    // clang-format off
    kCompile, kOutOfBounds, kRace, kBarrier, kCrash, kTimeout, kWrongResult, kSlowAccess
    // clang-format on
  };

  Kind kind = Kind::kCompile;
  int line = 0;  ///< From 1, or 0 if it has none.
  std::string message;
};

/// In the order of Finding::Kind.
inline constexpr std::array kFindingNames{"compile",      "out-of-bounds", "race",
                                          "barrier",      "crash",         "timeout",
                                          "wrong-result", "slow-access"};

struct Array {
  std::string name;
  int element_bytes = 4;
  std::int64_t count = 0;
  int row = 0;  ///< Elements in a row, if it is an image or a grid.
  bool shared = false;
};

/// One load, store or atomic, made together by the active lanes of a warp.
struct Request {
  int site = 0;  ///< In Trace::sites.
  int block = 0;
  int warp = 0;
  unsigned lanes = 0;
  int bytes = 0;                               ///< For each lane.
  int cost = 0;                                ///< As in Site.
  std::array<std::int32_t, kLanes> offsets{};  ///< Bytes into the array, or beyond it.
};

/// All the requests of one kind that one line makes of one array.
struct Site {
  int line = 0;
  int array = 0;  ///< In Trace::arrays.
  Access access = Access::kRead;
  std::int64_t requests = 0;
  std::int64_t bytes = 0;  ///< That lanes asked for.
  /// In global memory, sectors. In shared memory, bank conflicts: the extra passes that they force.
  std::int64_t cost = 0;
};

/// A warp runs one basic block.
struct Step {
  int block = 0;
  int warp = 0;
  int line = 0;
  unsigned lanes = 0;
};

struct Trace {
  Dim grid, block;
  std::vector<Array> arrays;
  std::vector<Site> sites;  ///< In order of first use.
  std::int64_t warp_steps = 0;
  std::int64_t lane_steps = 0;  ///< 32 times as many, if no lane was ever idle.
  int idlest_line = 0;          ///< The branch that left lanes idle for longest.
  std::int64_t shuffles = 0;    ///< With votes.
  // Examples, for pictures. A long launch has only its first.
  std::vector<Request> requests;
  std::vector<Step> steps;  ///< Of the first and the last block.
};

/// Sums over sites, without atomics, which Nsight Compute also counts apart.
struct Totals {
  std::int64_t requests = 0;
  std::int64_t cost = 0;
};
Totals totalsOf(const Trace& trace, bool shared, Access access);

/// "thread 5 of block 3", or "thread (1, 0) of block (2, 7)".
std::string nameThread(const Trace& trace, int block, int thread);
/// "5", or "(1, 0)".
std::string nameIndex(Dim size, int number);
/// "a[1000]"
std::string nameElement(const Array& array, std::int64_t byte_offset);
/// "reads", "writes" or "updates".
const char* nameAccess(Access access);
/// With a capital.
std::string sentence(std::string words);

}  // namespace metamarch::emulator
