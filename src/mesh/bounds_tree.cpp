#include "mesh/bounds_tree.hpp"

#include <utility>

namespace metamarch {
namespace {

constexpr int kDigitBits = 10;  // For each axis, and for each pass of the sort.
constexpr std::uint32_t kSteps = 1 << kDigitBits;
constexpr std::size_t kSortRun = 1 << 14;

/// Puts two zeros between each bit and the next.
std::uint32_t spread(std::uint32_t bits) {
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

/// One stable pass of a radix sort, on the digit that starts at bit `shift`.
void sortByDigit(const Array<std::uint64_t>& from, int shift, Meter& meter,
                 Array<std::uint64_t>& to) {
  std::vector<std::array<std::uint32_t, kSteps>> places((from.size() + kSortRun - 1) / kSortRun);
  const auto each_key = [&](const auto& body) {
    forEach(from.size(), kSortRun, meter,
            [&](std::size_t i) { body(places[i / kSortRun][from[i] >> shift & (kSteps - 1)], i); });
  };
  each_key([](std::uint32_t& count, std::size_t) { ++count; });
  std::uint32_t total = 0;
  for (std::uint32_t digit = 0; digit < kSteps; ++digit) {
    for (auto& run : places) total += std::exchange(run[digit], total);
  }
  each_key([&](std::uint32_t& place, std::size_t i) { to[place++] = from[i]; });
}

}  // namespace

Array<std::uint32_t> mortonOrder(std::size_t count, Meter& meter,
                                 const std::function<Bounds(std::size_t)>& bounds_of) {
  const Bounds all = parallelReduce(
      count, kSortRun, Bounds::empty(),
      [&](std::size_t first, std::size_t end) {
        Bounds some = Bounds::empty();
        for (std::size_t i = first; i < end; ++i) some.join(bounds_of(i));
        meter.add();
        return some;
      },
      [](Bounds a, const Bounds& b) {
        a.join(b);
        return a;
      });
  const Bounds::Lanes size = all.high - all.low;
  const float scale = kSteps / std::max({size[0], size[1], size[2], 1e-30F});

  Array<std::uint64_t> keys(count);  // The code, above the index.
  forEach(count, kSortRun, meter, [&](std::size_t i) {
    const Bounds::Lanes place = (bounds_of(i).low - all.low) * scale;
    std::uint64_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const float step = place[axis] > 0 ? std::min(place[axis], kSteps - 1.0F) : 0;
      code |= spread(static_cast<std::uint32_t>(step)) << axis;
    }
    keys[i] = code << 32 | i;
  });
  Array<std::uint64_t> spare(count);
  for (int pass = 0; pass < 3; ++pass) {
    sortByDigit(keys, 32 + pass * kDigitBits, meter, spare);
    std::swap(keys, spare);
  }
  Array<std::uint32_t> order(count);
  forEach(count, kSortRun, meter, [&](std::size_t i) { order[i] = keys[i]; });
  return order;
}

}  // namespace metamarch
