// The CPU's stages, one task's worth each. All run the widest SIMD code that this CPU has.
#pragma once

#include "base/progress.hpp"
#include "core/job.hpp"
#include "cpu/bins.hpp"
#include "cpu/solid_tree.hpp"
#include "cpu/surface.hpp"

namespace metamarch::cpu {

template <class Field>
struct FieldView {
  std::span<const typename Field::Element> elements;
  const Bins* bins;  ///< Only a bounded field has any.
};

template <>
struct FieldView<SolidField> {
  std::span<const Step> elements;
  const PrunedNode* blocks;
};

using AnyField = AnyFieldOf<FieldView>;

/// Classifies and counts the row of blocks that starts at block (0, y, z), where the axes are in
/// the order of the volume's memory. `blocks` is the whole lattice's.
void classifyVolumeRow(const Setting& setting, const VolumeSource& volume, int y, int z,
                       ThreadStorage& storage, Block* blocks);

/// Classifies and counts one block. A block of a field can take long, so `meter` may stop it.
Block classifyFieldBlock(const Setting& setting, const AnyField& field, std::uint32_t index,
                         ThreadStorage& storage, Meter& meter);
Block classifySolidsBlock(const Setting& setting, const FieldView<SolidField>& field,
                          std::uint32_t index, ThreadStorage& storage, Meter& meter);

void writeVertices(const Setting& setting, const VolumeSource& volume, const Surface& surface,
                   std::uint32_t block, const VertexArrays& out, Meter& meter);
void writeVertices(const Setting& setting, const AnyField& field, const Surface& surface,
                   std::uint32_t block, const VertexArrays& out, Meter& meter);
void writeTriangles(const Setting& setting, const Surface& surface, std::uint32_t block,
                    ThreadStorage& storage, Triangle* out);

}  // namespace metamarch::cpu
