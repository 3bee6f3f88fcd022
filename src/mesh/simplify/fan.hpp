// The triangles round a vertex, and what a half-edge collapse makes of them.
//
//        2 ----- 1                2 ----- 1
//       / \     / \              / `-.     \        The centre moves onto a vertex of its ring,
//      3 -- centre -- 0   =>    3 --------- 0       here the one in slot 0. The two triangles
//       \ /     \ /              \ _.-'    /        beside that edge vanish, and the others
//        4 ----- 5                4 ----- 5         keep their faces.
#pragma once

#include "mesh/simplify/surface.hpp"

namespace metamarch::simplify {

struct Fan {
  static constexpr int kMostSlots = 32;

  /// The vertex's triangles must form a complete ring. `size` is 0 if there are too many of them.
  Fan(const Surface& surface, std::uint32_t vertex) : centre(vertex) {
    const std::uint32_t first = surface.leaving[vertex];
    std::uint32_t lowest = first;
    std::array<std::uint32_t, kMostSlots> found;
    int shift = 0;
    for (std::uint32_t edge = first; size == 0 || edge != first;
         edge = surface.twin(previousEdge(edge))) {
      if (size == kMostSlots) {
        size = 0;
        return;
      }
      shift = edge < lowest ? size : shift;
      lowest = std::min(lowest, edge);
      found[size++] = edge;
    }
    // Starting from the lowest makes the slots the same on every run.
    for (int slot = 0; slot < size; ++slot) {
      spokes[slot] = found[wrap(slot + shift)];
      ring[slot] = surface.end(spokes[slot]);
    }
  }

  /// For a slot below twice the size.
  int wrap(int slot) const { return slot < size ? slot : slot - size; }

  /// A collapse onto the slot `onto` leaves this many triangles, which these functions count from
  /// 0.
  int keptCount() const { return size - 2; }
  int keptSlot(int onto, int i) const { return wrap(onto + 1 + i); }
  Triangle keptTriangle(int onto, int i) const {
    return {ring[onto], ring[wrap(onto + 1 + i)], ring[wrap(onto + 2 + i)]};
  }

  std::uint32_t centre;
  int size = 0;
  std::array<std::uint32_t, kMostSlots> ring;    ///< The neighbours, counter-clockwise.
  std::array<std::uint32_t, kMostSlots> spokes;  ///< The half-edges from the centre to them.
};

}  // namespace metamarch::simplify
