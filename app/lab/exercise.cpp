#include "app/lab/exercise.hpp"

#include <algorithm>
#include <cmath>

#include "app/lab/small_mesher.hpp"
#include "app/lab/source.hpp"
#include "app/lab/trial.hpp"
#include "base/embedded.hpp"

namespace metamarch {

std::span<const EmbeddedFile> embeddedLabFiles();

namespace lab {
namespace {

/// For timing. It is no multiple of a block, so it needs the guard too.
constexpr int kLargeCount = (1 << 22) + 77;

/// {value(0), value(1), ...}
template <class Value>
auto tabulate(int count, Value value) {
  std::vector<decltype(value(0))> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

std::vector<float> sumsOfRuns(const std::vector<float>& values, int length) {
  std::vector<double> sums(blocksToCover(values.size(), length));
  for (std::size_t i = 0; i < values.size(); ++i) sums[i / length] += values[i];
  return {sums.begin(), sums.end()};
}

void runAdd(Trial& trial) {
  const int n = 1000;
  const auto a = trial.randomFloats(n, -9, 9), b = trial.randomFloats(n, -9, 9);
  const auto in_a = trial.input("a", a), in_b = trial.input("b", b);
  const auto c = trial.output<float>("c", n);
  trial.launch("add", {4}, {256}, in_a, in_b, c, n);
  trial.expect(c, tabulate(n, [&](int i) { return a[i] + b[i]; }));
}

void runStride(Trial& trial) {
  const int n = trial.pick(2500, kLargeCount);
  const float a = trial.randomFloats(1, 2, 3)[0];
  const auto x = trial.randomFloats(n, 1, 9), y = trial.randomFloats(n, 1, 9);
  const auto in_x = trial.input("x", x), out_y = trial.input("y", y);
  trial.launch("saxpy", {static_cast<unsigned>(trial.pick(4, 2048))}, {128}, a, in_x, out_y, n);
  trial.expect(out_y, tabulate(n, [&](int i) { return a * x[i] + y[i]; }));
}

void runMirror(Trial& trial) {
  const int width = trial.pick(70, 2500), height = trial.pick(37, 1700);
  const auto image = trial.randomFloats(width * height, 0, 1);
  const auto in = trial.input("in", image, width);
  const auto out = trial.output<float>("out", image.size(), width);
  trial.launch("mirror", {blocksToCover(width, 16), blocksToCover(height, 16)}, {16, 16}, in, out,
               width, height);
  trial.expect(out, tabulate(width * height, [&](int i) {
                 return image[i / width * width + width - 1 - i % width];
               }));
}

void runCoalesce(Trial& trial) {
  const int n = trial.pick(3000, kLargeCount);
  const auto values = trial.randomFloats(n, -9, 9);
  const auto in = trial.input("in", values), out = trial.output<float>("out", n);
  trial.launch("square", {blocksToCover(n, 8 * 128)}, {128}, in, out, n);
  trial.expect(out, tabulate(n, [&](int i) { return values[i] * values[i]; }));
}

void runReverse(Trial& trial) {
  const int n = trial.pick(1024, 1 << 22);
  const auto values = trial.randomFloats(n, -9, 9);
  const auto data = trial.input("data", values);
  trial.launch("reverse", {blocksToCover(n, 256)}, {256}, data);
  trial.expect(data, tabulate(n, [&](int i) { return values[i ^ 255]; }));
}

void runTranspose(Trial& trial) {
  const int width = trial.pick(96, 2560), height = trial.pick(64, 2048);
  const auto image = trial.randomFloats(width * height, 0, 1);
  const auto in = trial.input("in", image, width);
  const auto out = trial.output<float>("out", image.size(), height);
  trial.launch("transpose", {blocksToCover(width, 32), blocksToCover(height, 32)}, {32, 32}, in,
               out, width, height);
  trial.expect(
      out, tabulate(width * height, [&](int i) { return image[i % height * width + i / height]; }));
}

void runDiverge(Trial& trial) {
  const int n = trial.pick(1024, 1 << 20);
  const auto values = trial.randomFloats(n, 1, 9);
  const auto in = trial.input("in", values), out = trial.output<float>("out", n);
  trial.launch("roots", {blocksToCover(n, 256)}, {256}, in, out);
  trial.expect(
      out,
      tabulate(n, [&](int i) { return i % 2 == 0 ? std::sqrt(values[i]) : std::cbrt(values[i]); }),
      1e-4F);
}

void runReduce(Trial& trial) {
  const int n = trial.pick(2000, kLargeCount);
  const auto values = trial.randomFloats(n, 1, 2);
  const unsigned blocks = blocksToCover(n, 256);
  const auto in = trial.input("in", values);
  const auto sums = trial.input("block_sums", std::vector<float>(blocks));  // For atomics.
  trial.launch("reduce", {blocks}, {256}, in, sums, n);
  trial.expect(sums, sumsOfRuns(values, 256), 1e-4F);
}

void runShuffle(Trial& trial) {
  const int n = trial.pick(1000, kLargeCount);
  const auto values = trial.randomFloats(n, 1, 2);
  const auto in = trial.input("in", values);
  const auto sums = trial.output<float>("sums", blocksToCover(n, 32));
  trial.launch("warpSums", {blocksToCover(n, 128)}, {128}, in, sums, n);
  trial.expect(sums, sumsOfRuns(values, 32), 1e-4F);
}

void runHistogram(Trial& trial) {
  const int n = trial.pick(2000, kLargeCount), bins = 64;
  const auto values = trial.randomInts(n, 0, bins - 1);
  std::vector<int> expected(bins);
  const auto in = trial.input("values", values), counts = trial.input("counts", expected);
  trial.launch("histogram", {blocksToCover(n, 256)}, {256}, in, counts, n);
  for (const int value : values) ++expected[value];
  trial.expect(counts, expected);
}

using enum Exercise::Shows;

constexpr std::string_view kImage = "const float* in, float* out, int width, int height";

constexpr auto kExercises = std::to_array<Exercise>({
    {"add", "add", "const float* a, const float* b, float* c, int n", runAdd},
    {"stride", "saxpy", "float a, const float* x, float* y, int n", runStride},
    {"mirror", "mirror", kImage, runMirror},
    {"coalesce", "square", "const float* in, float* out, int n", runCoalesce, {.coalesced = true}},
    {"reverse", "reverse", "float* data", runReverse},
    {"transpose", "transpose", kImage, runTranspose, {.coalesced = true}},
    {"banks", "transpose", kImage, runTranspose, {.coalesced = true, .no_conflicts = true}},
    {"diverge", "roots", "const float* in, float* out", runDiverge, {.busy_lanes = true}},
    {"reduce", "reduce", "const float* in, float* block_sums, int n", runReduce},
    {"shuffle",
     "warpSums",
     "const float* in, float* sums, int n",
     runShuffle,
     {.only_shuffles = true}},
    {"histogram", "histogram", "const int* values, int* counts, int n", runHistogram},
    {"field",
     "field",
     "const float4* balls, int ball_count, float* values, int n",
     runField,
     {},
     kMetaballs},
    {"classify",
     "classify",
     "const float* values, const int* triangles_of_case, int* cases, int* counts, int n",
     runClassify,
     {},
     kMetaballs},
    {"scan",
     "scan",
     "const int* counts, int* offsets, int* block_totals, int n",
     runScan,
     {},
     kMetaballs},
    {"triangles",
     "triangles",
     "const float* values, const int* cases, const int* offsets, const int* edges_of_case, "
     "float3* corners, int n",
     runTriangles,
     {},
     kMetaballs},
});

constexpr Exercise kFreePlay{"play", "sampleDensity", "float* values, int n, float t", runDensity,
                             {},     kDensity};

}  // namespace

std::string Exercise::declaration() const {
  if (shows == kDensity) return "__device__ float density(float3 p, float t)";
  return "__global__ void " + std::string(kernel) + '(' + std::string(parameters) + ')';
}

std::string_view Exercise::startingFile() const {
  return labFile(std::string(name) + ".cu");
}

std::string_view Exercise::solution() const {
  return shows == kDensity ? "" : labFile(std::string(name) + ".solved.cu");
}

int Submission::kernelLine() const {
  return lineOfFunction(source, exercise->shows == kDensity ? "density" : exercise->kernel);
}

std::span<const Exercise> exercises() {
  return kExercises;
}

const Exercise& freePlay() {
  return kFreePlay;
}

const Exercise* findExercise(std::string_view name) {
  const auto* found = std::ranges::find(kExercises, name, &Exercise::name);
  return found != kExercises.end() ? found : name == kFreePlay.name ? &kFreePlay : nullptr;
}

std::string_view labFile(std::string_view name) {
  return embeddedBytes(embeddedLabFiles(), name);
}

}  // namespace lab
}  // namespace metamarch
