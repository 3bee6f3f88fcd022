// Writes the mesh of a field that is a sum.
#include "cuda/generate_bricks.cuh"
#include "cuda/launch.cuh"

namespace metamarch::gpu {
namespace {

/// A crowd's list is large, so shared memory is best taken a warp at a time.
template <class List>
constexpr int kWarpsFor = std::is_same_v<List, CrowdList> ? 1 : kWarps;

template <class Field, bool Plain, bool Blends, class List>
__global__ void __launch_bounds__(kWarpsFor<List>* kWarpLanes)
    generateFieldKernel(Setting setting, Surface surface, FieldView<Field> field, Turn turn,
                        Output out) {
  assumeSuited<List>(setting.lattice, field);
  __shared__ List lists[kWarpsFor<List>];
  List& list = ofThisWarp(lists);
  if constexpr (Plain) {
    assumePlain(out);
    setting.lattice.shift = {};
    turn = {};
    __builtin_assume((out.vertices.colors != nullptr) == Blends);
  }
  const auto always = [](Int3) { return true; };
  generateBricks<kWarpsFor<List>>(
      setting, surface, turn, out, always, [&](Int3 at, std::uint32_t, auto write) {
        write(FieldPlacer<Field, Blends, List>{nearBrick(setting.lattice, field, at, list)});
      });
}

bool blends(const VertexArrays& out) {
  return out.colors != nullptr || out.attribute != nullptr;
}

template <class Field>
auto kernelFor(const Lattice& lattice, const FieldView<Field>& field, Turn turn,
               const VertexArrays& out) {
  if (!ShortList::suits(lattice, field)) return generateFieldKernel<Field, false, true, NearbyList>;
  if (!isPlain(out) || lattice.shift != Int3{} || turn.count != 1)
    return generateFieldKernel<Field, false, true, ShortList>;
  return blends(out) ? generateFieldKernel<Field, true, true, ShortList>
                     : generateFieldKernel<Field, true, false, ShortList>;
}

template <class Field>
void generateFrom(const Run& run, const FieldView<Field>& field, Turn turn, const Output& out) {
  if constexpr (std::is_same_v<Field, CubicBalls>) {
    if (field.is_crowd) {
      return launchOverSlots<kWarpsFor<CrowdList>>(
          "generate the mesh",
          blends(out.vertices) ? generateFieldKernel<Field, false, true, CrowdList>
                               : generateFieldKernel<Field, false, false, CrowdList>,
          run, turn, field, turn, out);
    }
  }
  launchOverSlots("generate the mesh", kernelFor(run.setting.lattice, field, turn, out.vertices),
                  run, turn, field, turn, out);
}

void generateFrom(const Run& run, const FieldView<SolidField>& solids, Turn turn,
                  const Output& out) {
  generateSolids(run, solids, turn, out);
}

}  // namespace

void generate(const Run& run, const AnyField& field, Turn turn, const Output& out) {
  std::visit([&](const auto& view) { generateFrom(run, view, turn, out); }, field);
}

}  // namespace metamarch::gpu
