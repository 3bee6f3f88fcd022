// A stable parallel sort of integer keys, a digit at a time from the lowest.
#pragma once

#include <cstdint>
#include <vector>

namespace metamarch::cpu {

class RadixSort {
 public:
  /// Sorts by the lowest `bits` bits. `order` gets each sorted key's old index.
  void operator()(const std::uint64_t* keys, std::uint32_t count, int bits, std::uint64_t* sorted,
                  std::uint32_t* order);

  std::size_t bytes() const;

 private:
  std::vector<std::uint64_t> spare_keys_;
  std::vector<std::uint32_t> spare_order_;
  std::vector<std::uint32_t> cursors_;  ///< For each share of the keys, for each value of a digit.
};

}  // namespace metamarch::cpu
