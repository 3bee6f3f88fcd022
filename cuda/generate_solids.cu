// Writes the mesh of solids, or their crossings. It is compiled with options of its own.
#include "cuda/generate_bricks.cuh"
#include "cuda/launch.cuh"
#include "cuda/slot_walk.cuh"
#include "cuda/solid_list.cuh"
#include "cuda/team.cuh"

namespace metamarch::gpu {
namespace {

__global__ void __launch_bounds__(kWarpLanes, kResidentLoneWarps)
    generateSolidsKernel(Setting setting, Surface surface, FieldView<SolidField> solids, Turn turn,
                         Output out) {
  const auto always = [](Int3) { return true; };
  generateBricks<1>(setting, surface, turn, out, always,
                    [&](Int3 at, std::uint32_t slot, auto write) {
                      write(FieldPlacer<SolidField, true>{{setting.lattice, solids, at, slot}});
                    });
}

/// Lists the ids of a brick's crossed edges, in order. Each lane takes a layer's along one axis.
__device__ __forceinline__ void listEdges(const Lattice& lattice, Int3 first, const BrickBits& bits,
                                          std::uint16_t* ids) {
  const int z = min(laneIndex() / 3, kBrickCells - 1);
  const int axis = laneIndex() % 3;
  const LayerCrossings found = findCrossings(lattice, first, z, bits.layers[z], bits.layers[z + 1]);
  const Bits along = axis == 0 ? found.edges[0] : axis == 1 ? found.edges[1] : found.edges[2];
  const Bits own = laneIndex() < 3 * kBrickCells ? along : 0;
  int total = 0;
  std::uint16_t* to = ids + Warp::take(total, countBits(own));
  __syncwarp();
#pragma unroll
  for (int half = 0; half < 64; half += 32) {
    for (auto rest = static_cast<unsigned>(own >> half); rest != 0; rest &= rest - 1) {
      *to++ = static_cast<std::uint16_t>(edgeId(half, z, axis) + __ffs(rest) - 1);
    }
  }
  __syncwarp();
}

/// For a sheet. It needs nothing of a brick's neighbours, so it is leaner than the one above.
__global__ void __launch_bounds__(kWarpLanes, kResidentLoneWarps)
    solidCrossingsKernel(Setting setting, Surface surface, FieldView<SolidField> solids, Turn turn,
                         Hermite* crossings, Color* colors) {
  followLastKernel();
  __shared__ std::uint16_t ids[sheet::kMostInPatch];
  const Lattice& lattice = setting.lattice;
  const std::uint32_t slots = surface.usableSlots(surface.scanned);
  for (SlotWalk<1> walk(surface, slots, turn); walk.hasSlot(); walk.next()) {
    const std::uint32_t slot = walk.slot();
    const Brick& brick = surface.bricks[slot];
    const int count = brick.counts.vertices;
    if (count == 0) continue;
    const Int3 at = brick.at;
    const Int3 first = lattice.firstSample(at);
    const std::size_t first_crossing =
        surface.groups[lattice.blockIndex(blockOf(at)) / kGroupBlocks].vertices +
        brick.first.vertices;
    const Nearby<SolidField> nearby(lattice, solids, at, slot);
    listEdges(lattice, first, brick.bits, ids);
    for (int done = 0; done < count; done += kWarpLanes) {
      // Spare lanes repeat the last crossing, which keeps the warp together.
      const int n = done + laneIndex();
      const int id = ids[min(n, count - 1)];
      const scalar::Edge edge = scalar::inField(
          lattice,
          scalar::directedEdge(lattice.dims, scalar::sampleAt(first + edgeSample(id)),
                               static_cast<float>(edgeAxisOf(id)), startsInside(brick.bits, id)));
      scalar::Triple color{};
      const scalar::Crossing found =
          scalar::refine<SolidField, true>(nearby, edge, setting.level, color);
      const scalar::Triple normal = scalar::vertexNormal(setting.placement, edge, found.gradient);
      if (n >= count) continue;
      crossings[first_crossing + n] = {
          {normal.x, normal.y, normal.z},
          scalar::vertexDistance(setting.placement, edge, found.along)};
      if (colors != nullptr) colors[first_crossing + n] = scalar::srgbColor(color);
    }
  }
}

}  // namespace

void generateSolids(const Run& run, const FieldView<SolidField>& solids, Turn turn,
                    const Output& out) {
  if (out.vertices.crossings != nullptr) {
    launchOverSlots<1>("find the crossings", solidCrossingsKernel, run, turn, solids, turn,
                       out.vertices.crossings, out.vertices.colors);
  } else {
    launchOverSlots<1>("generate the mesh", generateSolidsKernel, run, turn, solids, turn, out);
  }
}

}  // namespace metamarch::gpu
