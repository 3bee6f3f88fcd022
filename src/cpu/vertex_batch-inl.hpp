// Walks a block's crossed edges in batches, for a placer to turn into vertices a vector at a time.
#if defined(METAMARCH_CPU_VERTEX_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_VERTEX_BATCH_INL
#undef METAMARCH_CPU_VERTEX_BATCH_INL
#else
#define METAMARCH_CPU_VERTEX_BATCH_INL
#endif

#include <algorithm>

#include "cpu/edge_lists-inl.hpp"
#include "cpu/records-inl.hpp"
#include "cpu/surface.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

/// The most edges in a batch. A brick with more takes several.
inline constexpr int kBatch = 128;

/// Some of one brick's crossed edges.
struct EdgeBatch {
  Int3 first;
  const Brick* brick;
  const std::int32_t* ids;
  int size;

  /// Spare lanes pass for caps, which never ask for another step of a search.
  HWY_INLINE Edge edges(Int3 dims, int i) const {
    const Integers id = hn::LoadU(Tag<std::int32_t>{}, ids + i);
    const Triple corner = sampleAt(first);
    const Triple start{corner.x + bitField<0>(id, 3), corner.y + bitField<3>(id, 3),
                       corner.z + bitField<6>(id, 3)};
    Edge edge = directedEdge(dims, start, bitField<9>(id, 2), startInside(brick->bits, id));
    edge.cap = edge.cap || !Mask{hn::FirstN(Tag<float>{}, size - i)};
    return edge;
  }
};

/// A batch's results, interleaved as the output wants them.
struct VertexBatch {
  alignas(64) float positions[3 * kBatch];
  alignas(64) float normals[3 * kBatch];
  alignas(64) float blends[3 * kBatch];  ///< An attribute's values.
  alignas(64) float along[kBatch];
  alignas(64) float crossings[4 * kBatch];
  alignas(64) std::int32_t colors[kBatch];

  static HWY_INLINE void store(Triple vectors, float* to) {
    hn::StoreInterleaved3(vectors.x.raw, vectors.y.raw, vectors.z.raw, Tag<float>{}, to);
  }

  HWY_INLINE void put(int i, const Placement& placement, const Edge& edge, const Crossing& at,
                      const VertexArrays& wanted) {
    const Real distance = vertexDistance(placement, edge, at.along);
    if (wanted.crossings != nullptr) {
      const Triple normal = vertexNormals(placement, edge, at.gradient);
      hn::StoreInterleaved4(normal.x.raw, normal.y.raw, normal.z.raw, distance.raw, Tag<float>{},
                            crossings + 4 * i);
    }
    if (wanted.positions != nullptr) {
      store(vertexPosition(placement, edge, distance), positions + 3 * i);
    }
    if (wanted.normals != nullptr)
      store(vertexNormals(placement, edge, at.gradient), normals + 3 * i);
    if (wanted.edges != nullptr)
      hn::Store(fromEdgeStart(edge, distance).raw, Tag<float>{}, along + i);
  }

  HWY_INLINE void putColor(int i, Triple linear) {
    const Tag<std::int32_t> tag;
    const Integers r = hn::ConvertTo(tag, srgbChannel(linear.x).raw);
    const Integers g = hn::ShiftLeft<8>(hn::ConvertTo(tag, srgbChannel(linear.y).raw));
    const Integers b = hn::ShiftLeft<16>(hn::ConvertTo(tag, srgbChannel(linear.z).raw));
    hn::Store(hn::Or(hn::Or(r, g), hn::Or(b, hn::Set(tag, ~0xFFFFFF))), tag, colors + i);
  }

  HWY_INLINE void copyTo(const VertexArrays& out, std::size_t first, const EdgeBatch& edges) const {
    const int count = edges.size;
    if (out.crossings != nullptr) copyRecords(crossings, count, out.crossings + first);
    if (out.positions != nullptr) copyRecords(positions, count, out.positions + first);
    if (out.normals != nullptr) copyRecords(normals, count, out.normals + first);
    if (out.colors != nullptr) copyRecords(colors, count, out.colors + first);
    for (int i = 0; out.edges != nullptr && i < count; ++i) {
      out.edges[first + i] = gridEdge(edges.first, edges.ids[i], along[i]);
    }
    for (int i = 0; out.attribute != nullptr && i < count; ++i) {
      std::copy_n(blends + 3 * i, out.components, out.attribute + (first + i) * out.components);
    }
  }
};

/// A placer has expect(first sample, brick), which warns it of the next brick, and
/// place(EdgeBatch, VertexBatch&).
template <class Placer>
HWY_INLINE void placeBlock(const Lattice& lattice, const Surface& surface, std::uint32_t index,
                           Placer& placer, const VertexArrays& out) {
  const Block& block = surface.blocks[index];
  const Int3 block_at = lattice.blockAt(index);
  std::int32_t ids[kMaxBrickVertices + kListSlack];
  EdgeBatch edges{};
  VertexBatch vertices;
  for (Bits rest = block.bricks; rest != 0; rest &= rest - 1) {
    if (const Bits later = rest & (rest - 1); later != 0) {
      placer.expect(lattice.firstSample(brickAt(block_at, lowestBit(later))),
                    surface.brick(block, lowestBit(later)));
    }
    const Brick& brick = surface.brick(block, lowestBit(rest));
    edges.brick = &brick;
    edges.first = lattice.firstSample(brickAt(block_at, lowestBit(rest)));
    const int count = listEdges(BrickRuns(lattice, edges.first, brick.bits).edges, ids);
    std::fill_n(ids + count, kListSlack, 0);
    for (int done = 0; done < count; done += kBatch) {
      edges.ids = ids + done;
      edges.size = std::min(count - done, kBatch);
      placer.place(edges, vertices);
      vertices.copyTo(out, block.vertices + brick.first_vertex + done, edges);
    }
  }
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
