// Whether a collapse would push the surface into itself.
#pragma once

#include "mesh/simplify/fan.hpp"

namespace metamarch::simplify {

/// Judges a batch of collapses whose fans share no face. Any of those that pass may be made
/// together, and a surface that was sound stays sound.
class Collisions {
 public:
  /// `targets` has, for each vertex, the one that it is to move onto, or kNone. Triangles that
  /// share no vertex must stay `gap` apart.
  Collisions(const Surface& surface, bool closed, const Array<std::uint32_t>& targets, double gap,
             Meter& meter);

  bool allow(const Fan& fan, int onto) const;

 private:
  /// What some faces cover, before and after the batch.
  struct Node {
    Bounds points;
    Bounds normals;

    static Node empty() { return {Bounds::empty(), Bounds::empty()}; }
    void join(const Node& other) {
      points.join(other.points);
      normals.join(other.normals);
    }
  };

  void prefetchCorners(std::size_t face) const;
  Node nodeOf(std::size_t face) const;
  bool isLoneSheet(const Fan& fan, const Bounds& bounds) const;

  const Surface& surface_;
  bool closed_;
  const Array<std::uint32_t>& targets_;
  double gap_;
  BoundsTree<Node> tree_;
};

}  // namespace metamarch::simplify
