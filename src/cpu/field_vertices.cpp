// Writes the vertices of a block of a field, refined against the elements that reach each brick.
#include "cpu/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/field_vertices.cpp"
#include <hwy/foreach_target.h>

#include "cpu/solids-inl.hpp"
#include "cpu/vertex_batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {
namespace {

struct FieldPlacer {
  const Setting& setting;
  const AnyField& field;
  const Surface& surface;
  const Block& block;
  VertexArrays wanted;
  Meter& meter;

  void expect(Int3, const Brick&) const {}

  void place(const EdgeBatch& batch, VertexBatch& out) const {
    meter.add();
    std::visit([&](const auto& view) { placeIn(view, batch, out); }, field);
  }

  template <class Field>
  HWY_NOINLINE void placeIn(const FieldView<Field>& view, const EdgeBatch& batch,
                            VertexBatch& HWY_RESTRICT out) const {
    const Nearby<Field> nearby{view.elements, surface.elements(block, *batch.brick)};
    const bool blends = wanted.colors != nullptr || wanted.attribute != nullptr;
    const float unreached = wanted.unreached();
    for (int i = 0; i < batch.size; i += kLanes) {
      const Edge edge = inField(setting.lattice, batch.edges(setting.lattice.dims, i));
      Triple color{unreached, unreached, unreached};
      out.put(i, setting.placement, edge,
              blends ? refine<Field, true>(nearby, edge, setting.level, color)
                     : refine<Field, false>(nearby, edge, setting.level, color),
              wanted);
      if (wanted.colors != nullptr) out.putColor(i, color);
      if (wanted.attribute != nullptr) VertexBatch::store(color, out.blends + 3 * i);
    }
  }
};

}  // namespace

void writeFieldVertices(const Setting& setting, const AnyField& field, const Surface& surface,
                        std::uint32_t block, const VertexArrays& out, Meter& meter) {
  const FieldPlacer placer{setting, field, surface, surface.blocks[block], out, meter};
  placeBlock(setting.lattice, surface, block, placer, out);
}

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metamarch::cpu {

HWY_EXPORT(writeFieldVertices);

void writeVertices(const Setting& setting, const AnyField& field, const Surface& surface,
                   std::uint32_t block, const VertexArrays& out, Meter& meter) {
  HWY_DYNAMIC_DISPATCH(writeFieldVertices)(setting, field, surface, block, out, meter);
}

}  // namespace metamarch::cpu
#endif
