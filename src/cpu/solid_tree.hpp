// For each block, the steps of a tape that matter in its bricks: see core/pruning.hpp.
#pragma once

#include <span>
#include <vector>

#include "base/progress.hpp"
#include "core/job.hpp"
#include "core/pruning.hpp"

namespace metamarch::cpu {

struct SolidNode {
  Bits crossed = 0;  ///< The children that the surface may cross.
  std::vector<Listed> items;
};

class SolidTree {
 public:
  void grow(const Setting& setting, std::span<const Step> steps, const Progress& progress);

  const SolidNode& operator[](std::uint32_t block) const { return levels_.back()[block]; }

  std::size_t bytes() const;

 private:
  std::vector<std::vector<SolidNode>> levels_;  ///< From the top down.
};

}  // namespace metamarch::cpu
