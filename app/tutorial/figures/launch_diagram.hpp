// Which thread of which warp of which block handles which element.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace metamarch::tutorial {

struct Launch {
  enum class Mapping { kThreadEach, kGridStride, kBlockEach };

  std::string_view name;
  std::int64_t blocks;
  std::int64_t threads;  ///< In each block.
  std::int64_t count;    ///< Elements.
  Mapping mapping = Mapping::kThreadEach;
  std::span<const std::string_view> contents{};  ///< Shown in place of the elements' indices.
};

/// Zooms from the grid to one thread, which is chosen with the mouse.
class LaunchDiagram {
 public:
  explicit LaunchDiagram(std::size_t launch = 0, int block = 1) : shown_(launch), block_(block) {}

  /// Offers a choice if there are several launches.
  void draw(std::span<const Launch> launches);

 private:
  std::size_t shown_;
  std::int64_t block_;
  std::int64_t thread_ = 37;
};

}  // namespace metamarch::tutorial
