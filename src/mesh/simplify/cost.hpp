// What a collapse costs: how far it takes the surface from the input, in the mesh's units.
#pragma once

#include <limits>

#include "mesh/simplify/fan.hpp"
#include "mesh/simplify/outlines.hpp"

namespace metamarch::simplify {

constexpr float kNever = std::numeric_limits<float>::infinity();

/// A quick guess at the cost of the fan's cheapest collapse.
float guessCost(const Surface& surface, const Fan& fan);

struct Choice {
  int onto = 0;  ///< A slot of the fan.
  float cost = kNever;
};

/// Remembers which face each removed vertex lies by, so that costs are measured against the input
/// and errors do not add up unseen. Threads may work at once on fans that share no face.
class Costs {
 public:
  /// `surface` starts as a copy of `input`. `colors` may be empty. No sliver gets narrower than
  /// `gap`.
  Costs(const Surface& input, std::span<const Color> colors, const Surface& surface, double gap);

  /// A collapse that costs at most `enough`, or else the cheapest that was tried. It makes no
  /// needless sliver, turns no triangle over, and is not onto a slot whose bit is set in `refused`.
  Choice choose(const Fan& fan, std::uint32_t refused, float enough);

  /// Prefetches some of what `choose` will read for a vertex's fan.
  void expect(std::uint32_t vertex) const;

  /// Shares out the fan's removed vertices, and its centre, as the last `choose` for it planned.
  void commit(const Fan& fan);

  /// Follows the surface when it keeps only these faces.
  void keepFaces(const Array<std::uint32_t>& faces, Meter& meter);

  /// For each removed vertex, a face of the surface that is near it, and kNone for the others.
  Array<std::uint32_t> nearFaces(Meter& meter) const;

 private:
  struct Removed {
    std::uint32_t next;     ///< In its face's list.
    std::uint32_t planned;  ///< The face that it will go to.
  };

  void prefetchVertex(std::uint32_t vertex) const;
  double squaredCost(const Fan& fan, int onto, double cutoff);

  /// Calls visit(vertex) for the centre and each removed vertex of the fan, until it returns false.
  template <class Visit>
  void forEachRemoved(const Fan& fan, const Visit& visit) const;

  const Surface& input_;
  std::span<const Color> colors_;
  const Surface& surface_;
  Outlines outlines_;
  double gap_;
  Array<std::uint32_t> heads_;  ///< For each face, the first of its removed vertices.
  Array<Removed> removed_;      ///< For each vertex.
};

}  // namespace metamarch::simplify
