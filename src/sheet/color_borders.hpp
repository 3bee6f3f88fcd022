// Finds where the colour of solids jumps, on the edges of a dual mesh. sheet/split_quads.hpp then
// cuts the mesh there.
//
// Colours are blended between vertices, so a jump is smeared over a whole triangle. To make it a
// line, each edge that it crosses gets two more vertices, close together, one of each colour:
//
//     red ------------ red | white ---- white
//     from                                 to
//
// The mesh is first written as a draft, in cells. Then these stages run, in this order:
//
//   FindJumps, FlagVertices   Only the bricks in which some step has no blend are looked at.
//   MarkQuads, Recolor        Near any change of colour, a vertex gets the colour at its own place,
//                             instead of the mean of its cell's crossings.
//   ListSuspects              A suspect is a quad with an edge whose ends differ much.
//   LocateCuts                Bisection finds the jump, or shows that the change is gradual.
#pragma once

#include <atomic>

#include "core/scalar_solids.hpp"
#include "sheet/patch.hpp"

namespace metamarch::sheet {

inline constexpr Index kNoIndex = ~Index{0};

/// In levels of sRGB. A smaller jump is too faint to be worth any triangles.
inline constexpr int kLeastJump = 8;

METAMARCH_HD int contrastOf(Color a, Color b) {
  const auto apart = [](int x, int y) { return x > y ? x - y : y - x; };
  const auto larger = [](int x, int y) { return x > y ? x : y; };
  return larger(apart(a.r, b.r), larger(apart(a.g, b.g), apart(a.b, b.b)));
}

/// Stores a value where other threads may be storing too, and returns the one that was there.
METAMARCH_HD Index exchangeShared(Index& place, Index value) {
#ifdef __CUDA_ARCH__
  return atomicExch(&place, value);
#else
  return std::atomic_ref(place).exchange(value, std::memory_order_relaxed);
#endif
}

/// The mesh before it is cut. Its positions are in cells from the placement's pivot.
struct Draft {
  Vec3f* positions;
  Vec3f* normals;  ///< Null if none are wanted.
  Color* colors;
  Triangle* triangles;
  bool* flags;  ///< For each vertex, whether the colour may jump in its brick.
  /// For each vertex: first whether it is marked, and then the head of a list of half-edges.
  Index* heads;

  METAMARCH_HD Triple point(Index vertex) const {
    return {positions[vertex][0], positions[vertex][1], positions[vertex][2]};
  }
  METAMARCH_HD Triple between(Index from, Index to, float share) const {
    return scalar::mulAdd(scalar::minus(point(to), point(from)), share, point(from));
  }

  /// Along an edge, or 0 if that cannot be a jump's.
  METAMARCH_HD int contrast(Index from, Index to) const {
    return flags[from] || flags[to] ? contrastOf(colors[from], colors[to]) : 0;
  }

  /// Whether any of a quad's five edges has this much.
  METAMARCH_HD bool hasContrast(std::size_t quad, int least) const {
    const auto [a, b, c] = triangles[2 * quad];
    const Index d = triangles[2 * quad + 1][2];
    if (!(flags[a] || flags[b] || flags[c] || flags[d])) return false;
    if (colors[a] == colors[b] && colors[a] == colors[c] && colors[a] == colors[d]) return false;
    return contrast(a, c) >= least || contrast(a, b) >= least || contrast(b, c) >= least ||
           contrast(c, d) >= least || contrast(d, a) >= least;
  }
};

/// The true colour of the solids, at points of a draft.
struct ColorField {
  Setting setting;
  PrunedTape tape;

  METAMARCH_HD Triple inField(Triple drafted) const {
    return plus(drafted, scalar::spread(setting.placement.pivot));
  }

  METAMARCH_HD Int3 brickOf(Triple drafted) const {
    const Lattice& lattice = setting.lattice;
    const Triple point = inField(drafted);
    const auto along = [&](float place, int shift, int samples) {
      // From the first sample of the first brick. Truncating is then rounding down.
      const auto cell = static_cast<int>(place - static_cast<float>(shift - lattice.border));
      return clampInt(cell, 0, samples - 2 + 2 * lattice.border) / kBrickCells;
    };
    return {along(point.x, lattice.shift.x, lattice.dims.x),
            along(point.y, lattice.shift.y, lattice.dims.y),
            along(point.z, lattice.shift.z, lattice.dims.z)};
  }

  METAMARCH_HD_RARE Color at(Triple drafted) const {
    const Int3 brick = brickOf(drafted);
    ItemsOfChild list(tape.blocks[setting.lattice.blockIndex(blockOf(brick))], indexInBlock(brick));
    return scalar::srgbColor(
        scalar::fold(tape.steps, list, scalar::ShadingAt<true>{{inField(drafted)}}).color);
  }
};

/// For each block.
struct FindJumps {
  PrunedTape tape;
  Bits* jumps;  ///< The bricks in which the colour may jump.

  METAMARCH_HD void operator()(Index block) const {
    const PrunedNode node = tape.blocks[block];
    Bits found = 0;
    Bits fresh = ~Bits{0};  // Where the next step is the first of a list, with nothing to meet.
    for (std::size_t i = 0; i < node.count; ++i) {
      const Listed& item = node.items[i];
      const Step& step = tape.steps[item.entry & kStepIndex];
      // A curve's pieces all have one colour.
      const bool hard = (item.entry & (kOpens | kKeepsColor)) == 0 && step.blend == 0 &&
                        step.core != Core::kPiece;
      if (hard) found |= item.matters & ~fresh;
      fresh = (item.entry & kOpens) != 0 ? fresh | item.matters : fresh & ~item.matters;
    }
    jumps[block] = found;
  }
};

/// For each vertex. It leaves none marked.
struct FlagVertices {
  Draft draft;
  ColorField field;
  const Bits* jumps;

  METAMARCH_HD void operator()(Index vertex) const {
    const Int3 brick = field.brickOf(draft.point(vertex));
    draft.flags[vertex] =
        hasBit(jumps[field.setting.lattice.blockIndex(blockOf(brick))], indexInBlock(brick));
    draft.heads[vertex] = kNoIndex;
  }
};

/// For each quad.
struct MarkQuads {
  Draft draft;

  METAMARCH_HD void operator()(Index quad) const {
    // A vertex's mean may have only a quarter of the colour from beyond a jump.
    if (!draft.hasContrast(quad, kLeastJump / 4)) return;
    const Triangle* halves = draft.triangles + 2 * std::size_t{quad};
    for (const Index vertex : {halves[0][0], halves[0][1], halves[0][2], halves[1][2]}) {
      exchangeShared(draft.heads[vertex], 0);
    }
  }
};

/// For each vertex. It leaves every list empty.
struct Recolor {
  Draft draft;
  ColorField field;

  METAMARCH_HD void operator()(Index vertex) const {
    if (draft.heads[vertex] == kNoIndex) return;
    draft.heads[vertex] = kNoIndex;
    draft.colors[vertex] = field.at(draft.point(vertex));
  }
};

/// A side of one of a suspect's triangles. The triangle beyond it has its twin, which runs the
/// other way. One of the two owns the edge, and holds its cut.
struct HalfEdge {
  Index from;
  Index to;
  Index next;    ///< In the list of its lower vertex.
  Index owner;   ///< kNoIndex if its ends are alike.
  float height;  ///< The least of its triangle.
  /// The cut's two vertices: how far they are from `from` to `to`, and their colours.
  float shares[2];
  Color colors[2];
};

inline constexpr int kHalfEdgesInQuad = 6;

/// For each patch. It runs twice: to count its suspects, and after a scan to list them.
struct ListSuspects {
  Draft draft;
  const Tally* outputs;  ///< Each patch's first triangle is the second of these.
  Tally* firsts;         ///< Each patch's suspects.
  Index* quads;          ///< Of the suspects, or null to count them.
  HalfEdge* half_edges;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Index patch) const {
    if (quads != nullptr && firsts[patch].first == firsts[patch + 1].first) return;
    const std::size_t end = outputs[patch + 1].second / 2;
    int count = 0;
    for (std::size_t done = outputs[patch].second / 2; done < end; done += Team::kLanes) {
      const std::size_t quad = done + team.lane();
      const bool suspect = quad < end && draft.hasContrast(quad, kLeastJump);
      const int before = team.take(count, suspect ? 1 : 0);
      if (suspect && quads != nullptr) list(quad, static_cast<Index>(firsts[patch].first + before));
    }
    if (quads == nullptr && team.lane() == 0) firsts[patch] = {static_cast<Index>(count), 0};
  }

 private:
  METAMARCH_HD float leastHeight(const Triangle& triangle) const {
    const Triple u = scalar::minus(draft.point(triangle[1]), draft.point(triangle[0]));
    const Triple v = scalar::minus(draft.point(triangle[2]), draft.point(triangle[0]));
    const Triple w = scalar::minus(u, v);
    const Triple area{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return sqrtf(scalar::dot(area, area) /
                 fmaxf(scalar::dot(u, u), fmaxf(scalar::dot(v, v), scalar::dot(w, w))));
  }

  METAMARCH_HD void list(std::size_t quad, Index suspect) const {
    quads[suspect] = static_cast<Index>(quad);
    for (int half = 0; half < 2; ++half) {
      const Triangle triangle = draft.triangles[2 * quad + half];
      const float height = leastHeight(triangle);
      for (int side = 0; side < 3; ++side) {
        const Index index = kHalfEdgesInQuad * suspect + 3 * half + side;
        HalfEdge edge{triangle[side], triangle[(side + 1) % 3], kNoIndex, kNoIndex, height, {}, {}};
        if (draft.contrast(edge.from, edge.to) >= kLeastJump) {
          edge.owner = index;
          edge.next = exchangeShared(draft.heads[edge.from < edge.to ? edge.from : edge.to], index);
        }
        half_edges[index] = edge;
      }
    }
  }
};

/// For each half-edge.
struct LocateCuts {
  Draft draft;
  ColorField field;
  HalfEdge* half_edges;
  Tally* additions;  ///< The vertices and triangles that each one's cut adds.

  METAMARCH_HD void operator()(Index index) const {
    HalfEdge& edge = half_edges[index];
    additions[index] = {};
    if (edge.owner == kNoIndex) return;
    const Index twin = twinOf(edge);
    const bool has_twin = twin != kNoIndex;
    if (has_twin && edge.from > edge.to) {
      edge.owner = twin;
    } else if (cut(edge, has_twin ? fminf(edge.height, half_edges[twin].height) : edge.height)) {
      additions[index] = {2, has_twin ? 4U : 2U};
    }
  }

 private:
  /// The gap between a cut's vertices, and between them and the edge's ends, as a share of the
  /// edge.
  static constexpr float kLeastGap = 1.0F / 64;
  static constexpr float kMostGap = 1.0F / 4;

  METAMARCH_HD Index twinOf(const HalfEdge& edge) const {
    Index other = draft.heads[edge.from < edge.to ? edge.from : edge.to];
    while (other != kNoIndex &&
           (half_edges[other].from != edge.to || half_edges[other].to != edge.from)) {
      other = half_edges[other].next;
    }
    return other;
  }

  /// No piece of a triangle is thinner than its least height times the square of the gap. That must
  /// be several times what rounding can move a vertex by, or the piece might turn over.
  METAMARCH_HD float gapFor(const HalfEdge& edge, float height) const {
    const auto largest = [](Triple a) { return fmaxf(fabsf(a.x), fmaxf(fabsf(a.y), fabsf(a.z))); };
    const Placement& placement = field.setting.placement;
    const float cells_from_zero = largest(draft.point(edge.from)) + 2 +
                                  largest(scalar::spread(placement.offset)) / placement.rows[0].x;
    return fmaxf(sqrtf(4 * FLT_EPSILON * cells_from_zero / height), kLeastGap);
  }

  /// Follows the half with the greater contrast. A jump keeps all of that, and a blend loses it.
  METAMARCH_HD bool cut(HalfEdge& edge, float height) const {
    constexpr int kHalvings = 6;
    const float gap = gapFor(edge, height);
    if (gap > kMostGap) return false;
    Color before = draft.colors[edge.from];
    Color after = draft.colors[edge.to];
    float middle = 0.5F;
    float step = 0.25F;
    for (int i = 0; i < kHalvings; ++i, step /= 2) {
      const Color color = field.at(draft.between(edge.from, edge.to, middle));
      const bool is_past = contrastOf(before, color) > contrastOf(color, after);
      (is_past ? after : before) = color;
      middle += is_past ? -step : step;
      if (contrastOf(before, after) < kLeastJump) return false;
    }
    edge.shares[0] = clamped(middle - gap / 2, gap, 1 - 2 * gap);
    edge.shares[1] = edge.shares[0] + gap;
    edge.colors[0] = before;
    edge.colors[1] = after;
    return true;
  }
};

}  // namespace metamarch::sheet
