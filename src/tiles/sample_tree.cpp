#include "tiles/sample_tree.hpp"

#include <bit>
#include <cmath>

#include "base/host_memory.hpp"
#include "base/matrix.hpp"

namespace metamarch {
namespace {

/// How far from the surface, in cells, a sample's value can matter. A vertex reads the ends of its
/// edge and, for its normal, their neighbours. The rest allows for the function's rounding.
constexpr double kNearCells = 2.125;

/// Nodes are always split until there are this many on an axis. Otherwise a function far steeper
/// than its bound would be ruled out everywhere before its slope could be seen.
constexpr int kLeastNodes = 16;

/// From a box's first sample to its middle, in cells.
Vec3 halfOf(const IndexRange& box) {
  return {(box.dims[0] - 1) / 2.0, (box.dims[1] - 1) / 2.0, (box.dims[2] - 1) / 2.0};
}

Vec3 middleOf(const IndexRange& box) {
  return sum({1.0 * box.first[0], 1.0 * box.first[1], 1.0 * box.first[2]}, halfOf(box));
}

double gapToLevel(double value, const MeshOptions& options) {
  const double level = options.level.value_or(0);
  return std::abs(options.inside == Inside::kBoth ? std::abs(value) - std::abs(level)
                                                  : value - level);
}

}  // namespace

SampleTree::SampleTree(const FieldFunction& function, const Grid& grid, const MeshOptions& options,
                       const FunctionOptions& how)
    : result_{grid} {
  const auto root = static_cast<int>(std::bit_ceil<unsigned>(std::ranges::max(grid.dims)));
  std::vector<Parent> parents{{{}, NAN}};
  for (int side = root / 2; side > 0 && !parents.empty(); side /= 2)
    parents = split(parents, side, function, options, how);
}

std::vector<SampleTree::Parent> SampleTree::split(const std::vector<Parent>& parents, int side,
                                                  const FieldFunction& function,
                                                  const MeshOptions& options,
                                                  const FunctionOptions& how) {
  const std::size_t nodes = 8 * parents.size();
  const std::size_t if_split = side == 1 ? 0 : sizeof(std::uint32_t) + sizeof(Parent);
  if (side > 1 && nodes >= kLeaf) throw NoRoom("the surface is too large; try fewer samples");
  requireHostMemory(nodes * (sizeof(double) + if_split), "keeping the function's values",
                    "try fewer samples, or a smaller slope");
  Layer& layer = layers_.emplace_back(Layer{side, std::vector<double>(nodes)});
  if (side > 1) layer.families.assign(nodes, kLeaf);

  const IndexRange all{{}, result_.grid.dims};
  const double cell = result_.grid.transform[0][0];
  const bool coarse = side * kLeastNodes > std::ranges::max(all.dims);
  std::vector<Parent> next;
  std::vector<Vec3> points;
  std::vector<double> values;
  for (std::size_t first = 0; first < parents.size(); first += how.batch / 8) {
    const auto for_each_child = [&](const auto& visit) {
      for (std::size_t i = first; i < std::min(first + how.batch / 8, parents.size()); ++i) {
        for (int child = 0; child < 8; ++child) {
          const IndexRange box = clipped(childAt(parents[i].first, child, side), side, all);
          if (std::ranges::min(box.dims) > 0) visit(8 * i + child, box);
        }
      }
    };
    points.clear();
    for_each_child([&](std::size_t, const IndexRange& box) {
      points.push_back(mapPoint(result_.grid.transform, middleOf(box)));
    });
    values.assign(points.size(), 0);
    function(points, values);
    result_.evaluations += points.size();

    const double* next_value = values.data();
    for_each_child([&](std::size_t node, const IndexRange& box) {
      const double value = layer.values[node] = *next_value++;
      single_precision_ &= !std::isfinite(value) || static_cast<float>(value) == value;
      if (side == 1) return;
      const Parent& parent = parents[node / 8];
      const Vec3 step = difference(middleOf(box), middleOf(clipped(parent.first, 2 * side, all)));
      const double slope = std::abs(value - parent.value) / (cell * length(step));
      if (std::isfinite(slope)) result_.steepest = std::max(result_.steepest, slope);

      const double reach = how.slope * cell * (length(halfOf(box)) + kNearCells);
      if (!coarse && std::isfinite(value) && gapToLevel(value, options) > reach) return;
      layer.families[node] = next.size();
      next.push_back({box.first, value});
    });
    // Each layer has about four times the nodes of the one before.
    const double done = static_cast<double>(first) / static_cast<double>(parents.size());
    if (how.progress) how.progress((1 + 3 * done) / (4.0 * side * side));
  }
  return next;
}

}  // namespace metamarch
