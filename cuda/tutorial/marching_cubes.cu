// Marching cubes in four short stages, built from the app's own bricks and case table. Unlike the
// app, it is handed every sample, visits every brick, and gives each triangle its own corners.
#include "core/connectivity.hpp"
#include "cuda/tutorial/device.cuh"
#include "cuda/tutorial/lab.hpp"
#include "cuda/tutorial/launch.hpp"
#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#else
#include <numeric>
#endif

namespace metamarch::tutorial {

struct Field {
  Lattice lattice;
  float level;
  const float* values;
  const CornerTable* table;

  __host__ __device__ float at(Int3 s) const {
    return values[(s.z * lattice.dims.y + s.y) * lattice.dims.x + s.x];
  }
  __host__ __device__ Int3 firstSample(int brick) const {
    const Int3 block = lattice.blockAt(brick / kBricksInBlock);
    return lattice.firstSample(brickAt(block, brick % kBricksInBlock));
  }
  // Whether sample t, of a brick's 8 x 8 x 8, is inside the surface.
  __host__ __device__ bool inside(int brick, int t) const {
    const Int3 sample = firstSample(brick) + Int3{t % 8, t / 8 % 8, t / 64};
    return lattice.hasSample(sample) && at(sample) >= level;
  }
};

// Counts the triangles in one layer of one brick, and writes their corners unless `out` is null.
__host__ __device__ static int march(Field field, const BrickBits* bricks, int layer, float* out) {
  const int brick = layer / kBrickCells, z = layer % kBrickCells;
  const Int3 first = field.firstSample(brick);
  const Bits lower = bricks[brick].layers[z], upper = bricks[brick].layers[z + 1];
  const Bits active = findCrossings(field.lattice, first, z, lower, upper).cells;
  for (Bits cells = out != nullptr ? active : 0; cells != 0; cells &= cells - 1) {
    const int cell = lowestBit(cells);
    const CaseCorners& corners = field.table->cases[0][caseOf(lower, upper, cell)];
    for (int k = 0; k < 3 * corners.triangle_count; ++k) {
      const int edge = edgeId(cell, z, 0) + corners.edges[k];
      const Int3 start = first + edgeSample(edge), step = edgeStep(edge);
      const float from = field.at(start), to = field.at(start + step);
      const float along = (from - field.level) / (from - to);
      *out++ = start.x + along * step.x;
      *out++ = start.y + along * step.y;
      *out++ = start.z + along * step.z;
    }
  }
  return countTriangles(lower, upper, active);
}

static std::vector<float> meshOnHost(Field field, int brick_count) {
  std::vector<BrickBits> bricks(brick_count);
  for (int brick = 0; brick < brick_count; ++brick) {
    for (int t = 0; t < 512; ++t) {
      bricks[brick].layers[t / 64] |= Bits{field.inside(brick, t)} << t % 64;
    }
  }
  std::vector<float> corners;  // One thread can simply append, so it needs no scan.
  for (int layer = 0; layer < brick_count * kBrickCells; ++layer) {
    const size_t end = corners.size();
    corners.resize(end + 9 * march(field, bricks.data(), layer, nullptr));
    march(field, bricks.data(), layer, corners.data() + end);
  }
  return corners;
}

// A block for each brick. A ballot gathers one bit from each of a warp's 32 threads into a word.
__global__ void classifySamples(Field field, BrickBits* bricks) {
  const unsigned word = __ballot_sync(~0U, field.inside(blockIdx.x, threadIdx.x));
  unsigned* words = reinterpret_cast<unsigned*>(&bricks[blockIdx.x]);
  if (threadIdx.x % kWarpSize == 0) words[threadIdx.x / kWarpSize] = word;
}

__global__ void countLayers(Field field, const BrickBits* bricks, int* counts, int layers) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < layers) counts[i] = march(field, bricks, i, nullptr);
}

// The scan has turned counts into offsets, so every thread knows where its triangles go.
__global__ void generateLayers(Field field, const BrickBits* bricks, const int* offsets, int layers,
                               float* corners) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < layers) march(field, bricks, i, corners + 9 * offsets[i]);
}

// Given no scratch memory, it only says how much it needs.
static void scanCounts(char* scratch, size_t& bytes, const int* counts, int* offsets, int n) {
#ifdef __CUDACC__
  check(cub::DeviceScan::ExclusiveSum(scratch, bytes, counts, offsets, n));
#else  // The emulator has no CUB, and its memory is the host's.
  bytes = 1;
  if (scratch != nullptr) std::exclusive_scan(counts, counts + n, offsets, 0);
#endif
}

static void meshOnDevice(Lab& lab, Field field, size_t samples, int brick_count,
                         const std::vector<float>& expected) {
  Result result{"Four stages", brick_count, 512, /*featured=*/true};
  const int layers = brick_count * kBrickCells, blocks = blocksFor(layers, 64);
  lab.begin(result.name);
  load(classifySamples), load(countLayers), load(generateLayers);

  Stopwatch watch;
  DeviceArray<float> values(samples);
  DeviceArray<CornerTable> table(1);
  DeviceArray<BrickBits> bricks(brick_count);
  DeviceArray<int> counts(layers + 1), offsets(layers + 1);  // The last offset is the total.
  size_t bytes = 0;
  scanCounts(nullptr, bytes, counts.data(), offsets.data(), layers + 1);
  DeviceArray<char> scratch(bytes);
  result.allocate = watch.lap();
  values.copyFrom(field.values);
  table.copyFrom(field.table);
  counts.clear();
  result.copy_in = watch.lap();
  field.values = values.data();
  field.table = table.data();

  const auto scan = [&] {
    scanCounts(scratch.data(), bytes, counts.data(), offsets.data(), layers + 1);
  };
  scan();  // The first call loads its kernels.
  timeLaunch(result, [&] { classifySamples<<<brick_count, 512>>>(field, bricks.data()); });
  timeLaunch(result,
             [&] { countLayers<<<blocks, 64>>>(field, bricks.data(), counts.data(), layers); });
  timeLaunch(result, scan);

  int triangles = 0;
  check(cudaMemcpy(&triangles, offsets.data() + layers, sizeof(int), cudaMemcpyDeviceToHost));
  std::vector<float> corners(9 * triangles);
  watch.lap();
  DeviceArray<float> output(corners.size());
  result.allocate += watch.lap();
  timeLaunch(result, [&] {
    generateLayers<<<blocks, 64>>>(field, bricks.data(), offsets.data(), layers, output.data());
  });

  watch.lap();
  output.copyTo(corners.data());
  result.copy_out = watch.lap();
  result.verified = corners == expected;
  lab.record(result);
}

// `values` has x fastest. Returns the number of triangles.
size_t marchField(Lab& lab, const std::vector<float>& values, Int3 dims, float level) {
  const Field field{Lattice::of(dims, /*closed=*/false), level, values.data(), &kCornerTable};
  const int bricks = field.lattice.blockCount() * kBricksInBlock;
  std::vector<float> corners;
  lab.record(lab.onHost("Plain loops", [&] { corners = meshOnHost(field, bricks); }));
  if (lab.hasDevice()) meshOnDevice(lab, field, values.size(), bricks, corners);
  const Int3 grid = field.lattice.blocks * kBlockBricks;
  lab.print(text("%d x %d x %d samples in %d x %d x %d = %d bricks gave %zu triangles.", dims.x,
                 dims.y, dims.z, grid.x, grid.y, grid.z, bricks, corners.size() / 9));
  return corners.size() / 9;
}

// Outside the app there is no scene, so this meshes two metaballs that have just met.
void marchingCubes(Lab& lab, int samples) {
  std::vector<float> values;
  for (int i = 0; i < samples * samples * samples; ++i) {
    const auto place = [&](int index) { return 2.0F * (index % samples) / (samples - 1) - 1; };
    const float x = place(i), y = place(i / samples), z = place(i / samples / samples);
    const auto ball = [&](float at) {
      return 0.1F / ((x - at) * (x - at) + y * y + z * z + 1e-6F);
    };
    values.push_back(ball(-0.4F) + ball(0.4F));
  }
  marchField(lab, values, {samples, samples, samples}, 1);
}

}  // namespace metamarch::tutorial
