// What an emulated kernel may ask of the emulator. A learner's file is compiled with this header at
// run time, so it includes next to nothing.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>

namespace metamarch::emulator {

inline constexpr int kLanes = 32;
inline constexpr int kMostThreads = 1024;               ///< In a block.
inline constexpr std::size_t kMostSharedBytes = 49152;  ///< In a block.

struct Dim {
  unsigned x = 1, y = 1, z = 1;
};

/// threadIdx, blockIdx, blockDim and gridDim.
struct Place {
  Dim thread, block, block_dim, grid_dim;
};

enum class Access : std::uint8_t {
  kRead,
  kWrite,
  kAtomic,
  kAtomicTest,  ///< Compare-and-swap, min or max, before which it is usual to peek at the value.
};

/// A meeting of a warp's lanes, in which each puts in a value and gets those of all the others.
/// Shuffles, votes and __syncwarp are all made of it.
struct Exchange {
  enum class Kind { kSync, kShuffle, kVote, kActiveMask };

  Kind kind;
  unsigned mask;  ///< The lanes to wait for.
  int line;
  std::uint64_t value = 0;
  int source = -1;  ///< The lane that a shuffle reads.

  unsigned present = 0;  ///< The lanes that came. The values of the others have every bit set.
  std::uint64_t values[kLanes] = {};
};

class Runtime {
 public:
  Place place;  ///< Of the thread that is running.

  /// Waits for the whole block, and returns how many of its threads voted true.
  virtual int barrier(int line, bool vote) = 0;
  virtual void exchange(Exchange& exchange) = 0;

  // The rest only report. `code` is the address of the instruction that they report on.
  virtual void access(const void* /*address*/, std::size_t /*bytes*/, Access /*access*/,
                      const void* /*code*/) {}
  /// A basic block begins: a run of instructions without a branch.
  virtual void step(const void* /*code*/) {}
  /// A function begins, for 1, or ends, for -1.
  virtual void call(int /*change*/) {}
  virtual void fence() {}
  virtual void print(const char* /*format*/, std::va_list /*arguments*/) {}
  /// `type` is the array's, such as "'float [4]'".
  virtual void badIndex(int /*line*/, long long /*index*/, const char* /*type*/) {}
  /// `deed` completes "Thread 3 ...", such as "divides by zero".
  virtual void crash(int /*line*/, const char* /*deed*/) {}

 protected:
  ~Runtime() = default;
};

/// The one that is running the calling kernel.
Runtime* runtime();

/// Calls a kernel with what `arguments` points to.
using Entry = void (*)(const void* arguments);

}  // namespace metamarch::emulator
