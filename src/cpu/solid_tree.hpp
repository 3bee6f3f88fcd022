// For each block, the steps of a tape that matter in its bricks: see core/pruning.hpp.
#pragma once

#include <span>
#include <vector>

#include "base/progress.hpp"
#include "core/job.hpp"
#include "core/pruning.hpp"

namespace metamarch::cpu {

class SolidTree {
 public:
  void grow(const Setting& setting, std::span<const Step> steps, const Progress& progress);

  PrunedTape tape() const { return {steps_, levels_.back().nodes.data()}; }

  std::size_t bytes() const;

 private:
  struct Storage {
    std::vector<PrunedNode> nodes;
    std::vector<std::vector<Listed>> lists;  ///< What they point to.
  };

  const Step* steps_ = nullptr;
  std::vector<Storage> levels_;  ///< From the top down.
};

}  // namespace metamarch::cpu
