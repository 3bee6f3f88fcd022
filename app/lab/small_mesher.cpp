#include "app/lab/small_mesher.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "core/case_table.hpp"
#include "metamarch/error.hpp"

namespace metamarch::lab {
namespace {

using Ball = std::array<float, 4>;  // Its centre and radius.
using Point = std::array<float, 3>;

constexpr int kCheckedSamples = 19;  // No multiple of a block, and nor are its cells.
constexpr int kScanBlock = 256;
constexpr int kEdgesOfCase = 3 * kMaxCellTriangles + 1;
constexpr Dim kCubeBlock{8, 4, 4};

Dim gridOver(int side) {
  return {blocksToCover(side, kCubeBlock.x), blocksToCover(side, kCubeBlock.y),
          blocksToCover(side, kCubeBlock.z)};
}

struct Tables {
  Tables() {
    for (int inside = 0; inside < kCaseCount; ++inside) {
      const CellCase cell = cellCase(inside);
      triangles[inside] = cell.triangle_count;
      for (int k = 0; k < 3 * cell.triangle_count; ++k) {
        edges[inside * kEdgesOfCase + k] = cell.triangles[k / 3][k % 3];
      }
    }
  }

  std::vector<int> triangles = std::vector<int>(kCaseCount);
  std::vector<int> edges = std::vector<int>(kCaseCount * kEdgesOfCase, -1);
};

const Tables& tables() {
  static const Tables made;
  return made;
}

std::vector<Ball> ballsAt(double time, int n) {
  std::vector<Ball> balls(5);
  for (int i = 0; i < std::ssize(balls); ++i) {
    const auto place = [&](double speed, double phase) {
      return static_cast<float>((n - 1) * (0.5 + 0.25 * std::sin(speed * time + phase)));
    };
    balls[i] = {place(0.7 + 0.13 * i, 1.3 * i), place(1.1 - 0.11 * i, 2.1 * i + 1),
                place(0.5 + 0.17 * i, 3.7 * i + 2), (n - 1) * (0.085F + 0.008F * i)};
  }
  return balls;
}

/// What passes from stage to stage.
struct Stages {
  int n;
  std::vector<Ball> balls;
  std::vector<float> values{};
  std::vector<int> cases{}, counts{};
  std::vector<int> offsets{}, totals{};  ///< Within each block of the scan, until joinBlocks.
  std::vector<Point> corners{};

  int cellCount() const { return (n - 1) * (n - 1) * (n - 1); }
  int triangleCount() const { return std::reduce(counts.begin(), counts.end()); }
  std::array<int, 3> cornerOf(int cell, int corner) const {
    const int m = n - 1;
    return {cell % m + (corner & 1), cell / m % m + (corner >> 1 & 1),
            cell / m / m + (corner >> 2)};
  }
  float valueAt(std::array<int, 3> s) const { return values[(s[2] * n + s[1]) * n + s[0]]; }

  void field() {
    values.assign(n * n * n, 0);
    for (int i = 0; i < n * n * n; ++i) {
      const int x = i % n, y = i / n % n, z = i / n / n;
      for (const auto& [at_x, at_y, at_z, radius] : balls) {
        const float dx = x - at_x, dy = y - at_y, dz = z - at_z;
        values[i] += radius * radius / (dx * dx + dy * dy + dz * dz + 0.01F);
      }
    }
  }

  void classify() {
    cases.assign(cellCount(), 0);
    counts.resize(cases.size());
    for (int cell = 0; cell < cellCount(); ++cell) {
      for (int c = 0; c < 8; ++c)
        cases[cell] |= static_cast<int>(valueAt(cornerOf(cell, c)) >= 1) << c;
      counts[cell] = tables().triangles[cases[cell]];
    }
  }

  void scan() {
    offsets.resize(counts.size());
    totals.assign(blocksToCover(counts.size(), kScanBlock), 0);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      offsets[i] = totals[i / kScanBlock];
      totals[i / kScanBlock] += counts[i];
    }
  }

  /// Adds the blocks before it to each offset. Whatever the scan gave, they end up in the array.
  void joinBlocks() {
    const std::int64_t triangles = triangleCount();
    std::int64_t base = 0;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      if (i > 0 && i % kScanBlock == 0) base += totals[i / kScanBlock - 1];
      offsets[i] =
          static_cast<int>(std::clamp<std::int64_t>(base + offsets[i], 0, triangles - counts[i]));
    }
  }

  void triangles() {
    corners.assign(3 * triangleCount(), {NAN, NAN, NAN});
    for (int cell = 0; cell < cellCount(); ++cell) {
      for (int k = 0; k < 3 * std::min(counts[cell], tables().triangles[cases[cell]]); ++k) {
        const int edge = tables().edges[cases[cell] * kEdgesOfCase + k];
        const auto from = cornerOf(cell, edgeStart(edge)), to = cornerOf(cell, edgeEnd(edge));
        Point& corner = corners[3 * offsets[cell] + k];
        std::ranges::copy(from, corner.begin());
        const float along = (1 - valueAt(from)) / (valueAt(to) - valueAt(from));
        corner[edgeAxis(edge)] += std::clamp(along, 0.0F, 1.0F);
      }
    }
  }
};

// The same four stages by the learner's kernels. Each returns the buffers that it filled.

Buffer<float> launchField(Trial& trial, const Stages& s) {
  const auto balls = trial.input("balls", s.balls);
  auto values = trial.output<float>("values", s.n * s.n * s.n, s.n);
  trial.launch("field", gridOver(s.n), kCubeBlock, balls, static_cast<int>(s.balls.size()), values,
               s.n);
  return values;
}

std::pair<Buffer<int>, Buffer<int>> launchClassify(Trial& trial, const Stages& s) {
  const auto values = trial.input("values", s.values, s.n);
  const auto table = trial.input("triangles_of_case", tables().triangles);
  const auto cases = trial.output<int>("cases", s.cellCount(), s.n - 1);
  const auto counts = trial.output<int>("counts", s.cellCount(), s.n - 1);
  trial.launch("classify", gridOver(s.n - 1), kCubeBlock, values, table, cases, counts, s.n);
  return {cases, counts};
}

std::pair<Buffer<int>, Buffer<int>> launchScan(Trial& trial, const Stages& s) {
  const int n = static_cast<int>(s.counts.size());
  const unsigned blocks = blocksToCover(n, kScanBlock);
  const auto counts = trial.input("counts", s.counts), offsets = trial.output<int>("offsets", n);
  const auto totals = trial.output<int>("block_totals", blocks);
  trial.launch("scan", {blocks}, {kScanBlock}, counts, offsets, totals, n);
  return {offsets, totals};
}

Buffer<Point> launchTriangles(Trial& trial, const Stages& s) {
  const auto values = trial.input("values", s.values, s.n);
  const auto cases = trial.input("cases", s.cases, s.n - 1);
  const auto offsets = trial.input("offsets", s.offsets, s.n - 1);
  const auto table = trial.input("edges_of_case", tables().edges, kEdgesOfCase);
  auto corners = trial.output<Point>("corners", 3 * s.triangleCount());
  trial.launch("triangles", gridOver(s.n - 1), kCubeBlock, values, cases, offsets, table, corners,
               s.n);
  return corners;
}

Stages randomField(Trial& trial) {
  const int n = trial.pick(kCheckedSamples, 99);
  Stages stages{n, ballsAt(trial.randomFloats(1, 0, 1000)[0], n)};
  stages.balls.resize(trial.randomInts(1, 4, 5)[0]);
  stages.field();
  return stages;
}

Buffer<float> launchDensity(Trial& trial, double time, int n) {
  auto values = trial.output<float>("density", static_cast<std::size_t>(n) * n * n, n);
  trial.launch("sampleDensity", gridOver(n), kCubeBlock, values, n, static_cast<float>(time));
  return values;
}

}  // namespace

void runField(Trial& trial) {
  const Stages stages = randomField(trial);
  trial.expect(launchField(trial, stages), stages.values, 1e-3F);
}

void runClassify(Trial& trial) {
  Stages stages = randomField(trial);
  stages.classify();
  const auto [cases, counts] = launchClassify(trial, stages);
  trial.expect(cases, stages.cases);
  trial.expect(counts, stages.counts);
}

void runScan(Trial& trial) {
  Stages stages{0, {}};
  stages.counts = trial.randomInts(trial.pick(1500, 4'000'000), 0, kMaxCellTriangles);
  // An inclusive scan, or a total that is short of a block's last count, must not pass by luck.
  for (std::size_t i = kScanBlock - 1; i < stages.counts.size(); i += kScanBlock)
    stages.counts[i] |= 1;
  stages.scan();
  const auto [offsets, totals] = launchScan(trial, stages);
  trial.expect(offsets, stages.offsets);
  trial.expect(totals, stages.totals);
}

void runTriangles(Trial& trial) {
  Stages stages = randomField(trial);
  stages.classify();
  stages.scan();
  stages.joinBlocks();
  stages.triangles();
  trial.expect(launchTriangles(trial, stages), stages.corners, 1e-4F);
}

void runDensity(Trial& trial) {
  const Buffer<float> values = launchDensity(trial, 0, trial.pick(16, 128));
  if (!trial.findings().empty()) return;
  if (std::ranges::all_of(trial.read(values), [](float value) { return std::isnan(value); })) {
    trial.reject("The density is NaN everywhere, so there is nothing to mesh.");
  }
}

std::vector<float> meshMetaballs(Trial& trial, double time, int samples) {
  Stages s{samples, ballsAt(time, samples)};
  if (trial.has("field")) {
    s.values = trial.read(launchField(trial, s));
  } else {
    s.field();
  }

  if (trial.has("classify")) {
    const auto [cases, counts] = launchClassify(trial, s);
    s.cases = trial.read(cases);
    s.counts = trial.read(counts);
    for (int& inside : s.cases) inside = std::clamp(inside, 0, kCaseCount - 1);
    for (int& count : s.counts) count = std::clamp(count, 0, kMaxCellTriangles);
  } else {
    s.classify();
  }

  // The blocks' totals are always the host's: with wrong ones there would be next to nothing to
  // see.
  s.scan();
  if (trial.has("scan")) s.offsets = trial.read(launchScan(trial, s).first);
  s.joinBlocks();

  if (trial.has("triangles")) {
    s.corners = trial.read(launchTriangles(trial, s));
  } else {
    s.triangles();
  }

  std::vector<float> numbers;
  numbers.reserve(3 * s.corners.size());
  for (const Point& corner : s.corners) {
    for (const float x : corner) numbers.push_back(2 * x / (samples - 1) - 1);
  }
  return numbers;
}

std::vector<float> sampleDensity(Trial& trial, double time, int samples) {
  const Buffer<float> values = launchDensity(trial, time, samples);
  if (!trial.findings().empty()) {
    throw Error(Error::Kind::kInvalidInput, "at t = " + showNumber(time, 3) + ", line " +
                                                std::to_string(trial.findings()[0].line) + ": " +
                                                trial.findings()[0].message);
  }
  return trial.read(values);
}

}  // namespace metamarch::lab
