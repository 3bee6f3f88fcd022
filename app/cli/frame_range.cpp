#include "app/cli/frame_range.hpp"

#include "app/cli/usage_error.hpp"

namespace metamarch {

std::vector<std::size_t> FrameRange::select(const Input& input) const {
  if (input.moves() && !last) {
    throw UsageError("a moving scene has no last frame; give a range like --frames 0:99");
  }
  const std::size_t end = last.value_or(std::max(first, input.frames() - 1));
  if (!input.moves() && end >= input.frames()) {
    throw Error(Error::Kind::kInvalidInput, input.name() + ": there is no frame " +
                                                std::to_string(end) + "; the last is " +
                                                std::to_string(input.frames() - 1));
  }
  std::vector<std::size_t> frames;
  for (std::size_t k = first + shard * step; k <= end; k += shards * step) frames.push_back(k);
  return frames;
}

}  // namespace metamarch
