#include "mesh/simplify/surface.hpp"

#include <utility>

#include "mesh/parts.hpp"

namespace metamarch::simplify {
namespace {

constexpr std::size_t kLinkRun = 1 << 11;

/// A half-edge, seen from the lower of its two vertices.
struct Spoke {
  std::uint32_t far_end;
  std::uint32_t edge;
};

void pairSpokes(std::span<Spoke> spokes, Surface& surface) {
  std::ranges::sort(spokes, {}, &Spoke::far_end);
  for (std::size_t first = 0, end = 0; first < spokes.size(); first = end) {
    for (; end < spokes.size() && spokes[end].far_end == spokes[first].far_end; ++end) {
      surface.twin(spokes[end].edge) = kNone;
    }
    const std::uint32_t a = spokes[first].edge;
    const std::uint32_t b = spokes[end - 1].edge;
    if (end - first != 2 || surface.start(a) == surface.start(b)) continue;
    surface.twin(a) = b;
    surface.twin(b) = a;
  }
}

/// Each half-edge joins a linked list at its lower vertex, where it meets its twin.
void findTwins(Surface& surface, Meter& meter) {
  Array<std::uint32_t> heads(surface.positions.size(), kNone);
  forEach(surface.faces.size(), kLinkRun, meter, [&](std::uint32_t face) {
    for (std::uint32_t edge = 4 * face; edge < 4 * face + 3; ++edge) {
      const std::atomic_ref head(heads[std::min(surface.start(edge), surface.end(edge))]);
      surface.twin(edge) = head.exchange(edge, std::memory_order_relaxed);
    }
  });
  parallelRanges(heads.size(), kLinkRun, [&](std::size_t first, std::size_t end) {
    std::vector<Spoke> spokes;
    for (std::size_t vertex = first; vertex < end; ++vertex) {
      spokes.clear();
      for (std::uint32_t edge = heads[vertex]; edge != kNone; edge = surface.twin(edge)) {
        spokes.push_back({std::max(surface.start(edge), surface.end(edge)), edge});
      }
      pairSpokes(spokes, surface);
      if (vertex % kLinkRun == 0) meter.add();
    }
  });
}

void chooseLeaving(Surface& surface, Meter& meter) {
  const auto rank = [&](std::uint32_t edge) {
    return std::pair(edge == kNone || surface.twin(edge) != kNone, edge);
  };
  forEach(surface.faces.size(), kLinkRun, meter, [&](std::uint32_t face) {
    for (std::uint32_t edge = 4 * face; edge < 4 * face + 3; ++edge) {
      const std::atomic_ref leaving(surface.leaving[surface.start(edge)]);
      std::uint32_t other = leaving.load(std::memory_order_relaxed);
      while (rank(edge) < rank(other) && !leaving.compare_exchange_weak(other, edge)) {
      }
    }
  });
}

}  // namespace

Surface surfaceOf(const Mesh& mesh, std::span<const std::uint32_t> parts, Meter& meter) {
  Surface surface{mesh.positions, Array<Face>(mesh.triangles.size()),
                  Array<std::uint32_t>(mesh.positions.size(), kNone), parts};
  const std::vector<PartRange> ranges = partRanges(mesh);
  parallelFor(ranges.size(), [&](std::size_t part) {
    const std::size_t first = ranges[part].first_triangle;
    const Array<std::uint32_t> order =
        mortonOrder(ranges[part].triangles, meter,
                    [&](std::size_t i) { return surface.bounds(mesh.triangles[first + i]); });
    forEach(order.size(), kLinkRun, meter, [&](std::size_t i) {
      surface.faces[first + i].corners = mesh.triangles[first + order[i]];
    });
  });
  findTwins(surface, meter);
  chooseLeaving(surface, meter);
  return surface;
}

}  // namespace metamarch::simplify
