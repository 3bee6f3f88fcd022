// For each block, the steps of a tape that matter in its bricks: see core/pruning.hpp.
#pragma once

#include "cuda/runtime.hpp"
#include "cuda/stages.hpp"

namespace metamarch::gpu {

class SolidTree {
 public:
  /// For a large tree it waits, to learn whether the lists had room, and starts again if not.
  FieldView<SolidField> grow(const Run& run, const Step* steps, std::uint32_t count);

  /// No fewer than the items in all the lists.
  std::uint32_t listed() const { return listed_; }

  std::size_t bytes() const { return nodes_.bytes() + pool_.bytes() + taken_.bytes(); }

 private:
  DeviceBuffer nodes_;
  DeviceBuffer pool_;
  DeviceBuffer taken_;
  std::uint32_t listed_ = 0;
};

}  // namespace metamarch::gpu
