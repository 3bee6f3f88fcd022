#include "app/cli/frame_range.hpp"

#include "base/text.hpp"

namespace metamarch {
namespace {

constexpr int kMaxFrame = 10'000'000;

void parseFrames(const std::string& text, FrameRange& range) {
  range.given = true;
  if (text == "all") return;
  const std::vector<std::string> parts = split(text + ':', ':');
  if (parts.size() < 2 || parts.size() > 3) {
    throw UsageError("expected all, FIRST:LAST or FIRST:LAST:STEP, like 0:99, not '" + text + "'");
  }
  const auto number = [&](std::size_t i, std::size_t least) {
    return static_cast<std::size_t>(
        parseNumberArgument(parts[i], static_cast<double>(least), kMaxFrame, true));
  };
  if (!parts[0].empty()) range.first = number(0, 0);
  if (!parts[1].empty()) range.last = number(1, range.first);
  if (parts.size() == 3) range.step = number(2, 1);
}

void parseShard(const std::string& text, FrameRange& range) {
  const std::vector<int> numbers = parseNumbersArgument(text, '/', 2, 0, kMaxFrame, "0/8");
  if (numbers[0] >= numbers[1]) {
    throw UsageError("shards are counted from 0, so I must be less than N in '" + text + "'");
  }
  range.given = true;
  range.shard = numbers[0];
  range.shards = numbers[1];
}

}  // namespace

std::vector<Option> FrameRange::options() {
  return {
      {"--frames", "A:B[:STEP]", "Write frames A to B, both included, or 'all', to numbered files",
       [this](const std::string& text) { parseFrames(text, *this); }},
      {"--shard", "I/N", "Write only share I of the frames, where I is from 0 to N - 1",
       [this](const std::string& text) { parseShard(text, *this); }}};
}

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
