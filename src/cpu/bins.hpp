// For each block, the elements with a cubic falloff that may reach it, in element order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/progress.hpp"
#include "core/elements.hpp"
#include "core/lattice.hpp"

namespace metamarch::cpu {

class Bins {
 public:
  /// A parallel counting sort. It is stable, so the result does not depend on the threads.
  template <class Element>
  void fill(const Lattice& lattice, std::span<const Element> elements, const Progress& progress);

  std::span<const std::uint32_t> operator[](std::uint32_t block) const {
    return {entries_.data() + starts_[block], starts_[block + 1] - starts_[block]};
  }

  std::size_t bytes() const;

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> entries_;
  std::vector<std::uint32_t> cursors_;  ///< For each share of the elements, for each block.
};

}  // namespace metamarch::cpu
