// The shapes' own boxes say nothing of what cuts take away. So each side is then moved in by a
// branch-and-bound search of an octree, for the point inside that lies furthest towards it.
#include "plan/fit_solids.hpp"

#include <algorithm>
#include <deque>
#include <queue>

#include "core/scalar_solids.hpp"
#include "plan/extent.hpp"
#include "plan/write_tape.hpp"

namespace metamarch {
namespace {

/// The search has its own cells, this many to the side of its cube, and ends within a few of them.
constexpr float kSearchCells = 512;
constexpr float kSearchTolerance = 4;

/// An octree's node has 8 children, which are the low bits of a Listed's masks.
constexpr int kOctants = 8;

class OctreeList {
 public:
  OctreeList(std::span<Listed> items, Bits child) : items_(items), child_(child) {}

  bool next(Entry& entry) {
    while (next_ < items_.size()) {
      const Listed& item = items_[next_++];
      entry = item.entry;
      if ((item.matters & child_) != 0) return true;
    }
    return false;
  }

  void record(const bool (&matters)[kOctants], const bool (&overrides)[kOctants]) {
    Listed& item = items_[next_ - 1];
    item.matters = item.overrides = 0;
    for (int i = 0; i < kOctants; ++i) {
      item.matters |= Bits{matters[i]} << i;
      item.overrides |= Bits{overrides[i]} << i;
    }
  }

  void recordFirst() { items_[next_ - 1].matters = items_[next_ - 1].overrides = ~Bits{0}; }

 private:
  std::span<Listed> items_;
  Bits child_;
  std::size_t next_ = 0;
};

class SideSearch {
 public:
  SideSearch(std::span<const Step> steps, float level) : steps_(steps), level_(level) {
    std::vector<Listed> all;
    for (const Step& step : steps) all.push_back({1, 0, 0, step.entry, 0});
    root_ = &split({}, kSearchCells / 2, all, 1);
  }

  /// No point inside is further along `way`, which is a unit vector on an axis, and none is
  /// beyond `limit`. Without any, it is -infinity.
  float furthest(const Float3& way, float limit) {
    struct Visit {
      float reach;
      float half;
      Node* parent;
      int octant;
      bool operator<(const Visit& other) const {
        return reach != other.reach ? reach < other.reach : half > other.half;
      }
    };
    const scalar::Triple along = scalar::spread(way);
    std::priority_queue<Visit> queue;
    const auto enqueue = [&](Node& node) {
      for (Bits rest = node.holding; rest != 0; rest &= rest - 1) {
        const float middle = scalar::dot(node.centreOf(lowestBit(rest)), along);
        const float half = node.half / 2;
        if (middle - half > limit) continue;
        queue.push({std::min(middle + half, limit), half, &node, lowestBit(rest)});
      }
    };
    float found = -kInfinite;
    for (enqueue(*root_); !queue.empty() && queue.top().reach > found + kSearchTolerance;) {
      const auto [reach, half, parent, octant] = queue.top();
      queue.pop();
      const scalar::Triple centre = parent->centreOf(octant);
      if (const auto inside = insideNear(centre, half, parent->items, Bits{1} << octant)) {
        found = std::max(found, scalar::dot(*inside, along));
      }
      if (2 * half <= kSearchTolerance) continue;
      Node*& child = parent->children[octant];
      if (child == nullptr) child = &split(centre, half, parent->items, Bits{1} << octant);
      enqueue(*child);
    }
    return std::min(found + kSearchTolerance, limit);
  }

 private:
  static constexpr float kInfinite = std::numeric_limits<float>::infinity();

  struct Node {
    scalar::Triple centre;
    float half;
    std::vector<Listed> items{};
    Bits holding = 0;  ///< The octants that may have a point inside.
    Node* children[kOctants]{};

    scalar::Triple centreOf(int octant) const {
      const auto side = [&](int bit) { return (octant & bit) != 0 ? half / 2 : -half / 2; };
      return scalar::plus(centre, {side(1), side(2), side(4)});
    }
  };

  Node& split(scalar::Triple centre, float half, std::span<const Listed> parents, Bits own) {
    Node& node = nodes_.emplace_back(Node{centre, half});
    for (const Listed& item : parents) {
      if ((item.matters & own) != 0) node.items.push_back(item);
    }
    OctreeList list(node.items, own);
    scalar::BoundsOver<kOctants, OctreeList> bounds{{}, scalar::radiusRound(half / 2), list};
    for (int i = 0; i < kOctants; ++i) bounds.centres[i] = node.centreOf(i);
    const auto result = scalar::fold(steps_.data(), list, bounds);
    for (int i = 0; i < kOctants; ++i) node.holding |= Bits{result.values[i].low <= level_} << i;
    pruneBackwards(node.items, node.holding);
    return node;
  }

  /// Bounds alone cannot tell a thin wall from the film where a cut is flush, so only a point that
  /// really is inside counts. This walks down the gradient for one, without leaving the cube.
  std::optional<scalar::Triple> insideNear(scalar::Triple centre, float half,
                                           std::span<Listed> items, Bits own) const {
    constexpr int kTries = 4;
    constexpr float kOvershoot = 1.0F / 64;
    scalar::Triple offset{};
    for (int i = 0; i < kTries; ++i) {
      const scalar::Triple point = scalar::plus(centre, offset);
      OctreeList list(items, own);
      const auto at = scalar::fold(steps_.data(), list, scalar::ShadingAt<false>{{point}});
      if (at.value <= level_) return point;
      const float slope2 = std::max(scalar::dot(at.gradient, at.gradient), 0.01F);
      const scalar::Triple to =
          scalar::mulAdd(at.gradient, (level_ - kOvershoot - at.value) / slope2, offset);
      offset = {scalar::clamped(to.x, -half, half), scalar::clamped(to.y, -half, half),
                scalar::clamped(to.z, -half, half)};
    }
    return std::nullopt;
  }

  std::span<const Step> steps_;
  float level_;
  std::deque<Node> nodes_;
  Node* root_;
};

/// Solids that stand still, and hold the scene's at all times. What moves is replaced by the box
/// that it sweeps if it adds, and is left out if it cuts.
std::vector<Element> stillCover(const Scene& scene) {
  std::vector<Element> cover;
  for (const Element& element : scene.elements) {
    if (!moves(element)) {
      cover.push_back(element);
    } else if (const Box box = extentOfSolids({&element, 1}); !isEmpty(box)) {
      cover.push_back({.position = scaled(sum(box.min, box.max), 0.5),
                       .shape = ShapeKind::kBox,
                       .blend = element.blend,
                       .size = difference(box.max, box.min)});
    }
  }
  return cover;
}

double longestSideOf(const Box& box) {
  return std::ranges::max(difference(box.max, box.min));
}

Box tightened(const Box& box, std::span<const Element> elements, double level) {
  const double cell = longestSideOf(box) / kSearchCells;
  const Vec3 middle = scaled(sum(box.min, box.max), 0.5);
  constexpr double kHalf = kSearchCells / 2;
  std::vector<Step> steps;
  writeTape(elements, {middle, cell, {{-kHalf, -kHalf, -kHalf}, {kHalf, kHalf, kHalf}}}, {}, steps);
  SideSearch search(steps, static_cast<float>(level / cell));
  Box result;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 way{};
    way[axis] = 1;
    const auto limit = static_cast<float>((box.max[axis] - middle[axis]) / cell);
    result.max[axis] = middle[axis] + cell * search.furthest(toFloat(way), limit);
    if (result.max[axis] == -kFar) return kNoBox;
    result.min[axis] = middle[axis] - cell * search.furthest(toFloat(scaled(way, -1)), limit);
  }
  return result;
}

}  // namespace

Box fitSolids(const Scene& scene, double level) {
  Box box = grown(extentOfSolids(scene.elements), std::max(level, 0.0));
  const std::vector<Element> cover = stillCover(scene);
  // A search is only as fine as its box is small, so one that halved the box is worth repeating.
  constexpr int kMostSearches = 8;
  for (int i = 0; i < kMostSearches && !isEmpty(box); ++i) {
    const double side = longestSideOf(box);
    if (!std::isnormal(side)) break;
    const Box tight = tightened(box, cover, level);
    if (isEmpty(tight)) break;  // Perhaps there is only what is too thin for the search to find.
    box = tight;
    if (longestSideOf(box) > side / 2) break;
  }
  return isEmpty(box) ? kNoBox : grown(box, longestSideOf(box) / 100);
}

}  // namespace metamarch
