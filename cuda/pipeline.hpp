// The stages for one kind of source, as the engine runs them.
#pragma once

#include "cuda/stages.hpp"

namespace metamarch::gpu {

/// A quick job's stages each queue one launch and return. A long job's are cut into launches of a
/// fraction of a second, with a wait and a progress report after each. It can then be cancelled,
/// and does not trip the watchdog that resets a desktop's GPU when a kernel runs for two seconds.
class Pipeline {
 public:
  virtual ~Pipeline() = default;

  virtual bool isLong() const = 0;

  /// As in stages.hpp. The first two are repeated if the slots ran out.
  virtual void survey(const Run& run) = 0;
  virtual void classify(const Run& run) = 0;
  virtual void generate(const Run& run, const Output& out, std::span<float* const> attributes) = 0;
};

}  // namespace metamarch::gpu
