// Which frames a command works on: --frames and --shard.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "app/common/input.hpp"

namespace metamarch {

struct FrameRange {
  bool given = false;
  std::size_t first = 0;
  std::optional<std::size_t> last;  ///< Included. Without it, the range runs to the input's end.
  std::size_t step = 1;
  std::size_t shard = 0;
  std::size_t shards = 1;

  /// This shard's frames. Shards take turns, so that each gets its share of the heavy frames.
  std::vector<std::size_t> select(const Input& input) const;
};

}  // namespace metamarch
