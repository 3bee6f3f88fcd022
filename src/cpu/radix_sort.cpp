#include "cpu/radix_sort.hpp"

#include <algorithm>
#include <utility>

#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "cpu/surface.hpp"

namespace metamarch::cpu {

void RadixSort::operator()(const std::uint64_t* keys, std::uint32_t count, int bits,
                           std::uint64_t* sorted, std::uint32_t* order) {
  // With wider digits, the places that a pass writes to no longer fit in the cache.
  constexpr int kMostDigitBits = 11;
  constexpr std::size_t kLeastShare = 1 << 14;
  const int passes = std::max((bits + kMostDigitBits - 1) / kMostDigitBits, 1);
  const int digit_bits = (bits + passes - 1) / passes;
  const std::size_t digits = std::size_t{1} << digit_bits;
  const std::size_t shares = std::clamp<std::size_t>(count / kLeastShare, 1, threadsAvailable());
  if (passes > 1 && count > spare_keys_.size()) {
    requireHostMemory(count * (sizeof(*sorted) + sizeof(*order)), "sorting");
    spare_keys_.resize(count);
    spare_order_.resize(count);
  }

  const std::uint32_t* old_order = nullptr;
  for (int pass = 0; pass < passes; ++pass) {
    const bool to_spare = (passes - pass) % 2 == 0;  // So that the last pass is not.
    std::uint64_t* new_keys = to_spare ? spare_keys_.data() : sorted;
    std::uint32_t* new_order = to_spare ? spare_order_.data() : order;
    const auto for_each_key = [&](const auto& visit) {
      parallelFor(shares, [&, keys, digits, shift = pass * digit_bits](std::size_t share) {
        std::uint32_t* cursors = &cursors_[share * digits];
        for (std::size_t i = count * share / shares, end = count * (share + 1) / shares; i < end;
             ++i)
          visit(i, cursors[keys[i] >> shift & (digits - 1)]);
      });
    };
    cursors_.assign(shares * digits, 0);
    for_each_key([](std::size_t, std::uint32_t& cursor) { ++cursor; });
    std::uint32_t next = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      for (std::size_t share = 0; share < shares; ++share)
        next += std::exchange(cursors_[share * digits + digit], next);
    }
    for_each_key([=](std::size_t i, std::uint32_t& cursor) {
      const std::uint32_t place = cursor++;
      new_keys[place] = keys[i];
      new_order[place] = old_order != nullptr ? old_order[i] : static_cast<std::uint32_t>(i);
    });
    keys = new_keys;
    old_order = new_order;
  }
}

std::size_t RadixSort::bytes() const {
  return bytesHeld(spare_keys_) + bytesHeld(spare_order_) + bytesHeld(cursors_);
}

}  // namespace metamarch::cpu
