#include <gmock/gmock.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <thread>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"

namespace metamarch::test {
namespace {

constexpr std::uint32_t kUntouched = 0xDEADBEEF;

/// Gives what is asked for, less `shortfall` triangles, with a marker after the end.
class MarkedOutput final : public MeshOutput {
 public:
  Memory memory() const override { return Memory::kHost; }

  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool) override {
    caller = std::this_thread::get_id();
    mesh.positions.assign(vertices + 1, {7, 7, 7});
    mesh.normals.assign(vertices + 1, {7, 7, 7});
    mesh.triangles.assign(triangles + 1, {kUntouched, kUntouched, kUntouched});
    return {mesh.positions.data(), mesh.normals.data(), nullptr, mesh.triangles.data(), vertices,
            triangles - shortfall};
  }

  Mesh mesh;
  std::size_t shortfall = 0;
  std::thread::id caller;
};

Scene coloredScene() {
  Scene scene = randomScene(3, 10, Falloff::kCubic, false);
  scene.elements[0].color = Color{};
  return scene;
}

TEST_P(Conformance, FillsTheCallersMemoryAndNothingBeyond) {
  MarkedOutput output;
  const MeshInfo info = mesher().mesh(coloredScene(), {.samples = 40}, output);
  EXPECT_TRUE(info.colored);
  EXPECT_EQ(output.caller, std::this_thread::get_id());

  Mesh expected = mesh(coloredScene(), {.samples = 40});
  EXPECT_EQ(info.vertices, expected.positions.size());
  EXPECT_EQ(info.triangles, expected.triangles.size());
  expected.colors.clear();
  expected.positions.push_back({7, 7, 7});
  expected.normals.push_back({7, 7, 7});
  expected.triangles.push_back({kUntouched, kUntouched, kUntouched});
  EXPECT_TRUE(output.mesh == expected);
}

TEST_P(Conformance, TooSmallAnOutputIsAnErrorAndUntouched) {
  MarkedOutput output;
  output.shortfall = 1;
  EXPECT_THAT(errorOf(Error::Kind::kTooLarge, [&] { mesher().mesh(coloredScene(), {}, output); }),
              testing::HasSubstr("no room"));
  EXPECT_EQ(output.mesh.triangles.front()[0], kUntouched);
  EXPECT_FALSE(mesh(coloredScene(), {.samples = 20}).triangles.empty());
}

TEST_P(Conformance, ReusedMeshKeepsNothingOfTheLast) {
  Mesh reused;
  const Scene far{.elements = {{.position = {1e7, 0, 0}, .color = Color{}}}};
  const Scene plain{.elements = {{}}};
  mesher().mesh(far, {.samples = 50}, reused);
  mesher().mesh(plain, {.samples = 20}, reused);
  EXPECT_TRUE(reused == mesh(plain, {.samples = 20}));
}

TEST_P(Conformance, TimesStagesOnlyWhenAsked) {
  Mesh result;
  EXPECT_EQ(mesher().mesh(coloredScene(), {.samples = 30}, result).stage_ms.generate, 0);
  Mesher timed({.backend = GetParam().backend, .time_stages = true});
  const StageTimes times = timed.mesh(coloredScene(), {.samples = 30}, result).stage_ms;
  for (const double ms : {times.field, times.classify, times.scan, times.generate})
    EXPECT_GT(ms, 0);
}

TEST_P(LargeInput, MeshesWholeInsideACancelledTask) {
  const Mesh expected = mesh(coloredScene(), {.samples = 200});
  Mesh result;
  Mesher fresh({.backend = GetParam().backend});
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    fresh.mesh(coloredScene(), {.samples = 200}, result);
  });
  EXPECT_TRUE(result == expected);
}

/// Hours of work for a CPU, and seconds for a GPU, since every ball counts at every sample.
Scene endlessScene() {
  Scene scene = randomScene(1, 200000, Falloff::kInverseSquare, false);
  for (Element& element : scene.elements) element.radius = 1e-3, element.strength = 1;
  scene.bounds = Box{{-1.5, -1.5, -1.5}, {1.5, 1.5, 1.5}};
  scene.threshold = 0.15;
  return scene;
}

TEST_P(LargeInput, LongWorkReportsItsProgressAndCanBeCancelled) {
  struct Enough {};
  std::vector<double> shares;
  const Progress progress = [&, caller = std::this_thread::get_id()](double share) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(share);
    if (shares.size() == 8) throw Enough();
  };
  Mesh result = mesh(coloredScene(), {.samples = 20});
  const Mesh before = result;
  EXPECT_THROW(mesher().mesh(endlessScene(), {.samples = 1024}, result, {progress}), Enough);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_LT(shares.back(), 0.6);
  EXPECT_TRUE(result == Mesh{});

  shares.clear();
  const auto record = [&](double share) { shares.push_back(share); };
  mesher().mesh(coloredScene(), {.samples = 20}, result, {record});
  EXPECT_TRUE(result == before);
  EXPECT_EQ(shares.front(), 0);
  EXPECT_EQ(shares.back(), 1);
}

TEST_P(Cuda, WorkThatIsLaunchedInTurnsGivesTheWholeMesh) {
  // Only the first few balls add anything, but the mesher cannot know.
  const Scene few = randomScene(3, 10, Falloff::kInverseSquare, false);
  Scene many = few;
  many.elements.resize(100000, {.strength = 0});
  int reports = 0;
  Mesh result;
  const MeshOptions options{.samples = 600, .bounds = boundsOf(gridOf(few))};
  mesher().mesh(many, options, result, {[&](double) { ++reports; }});
  EXPECT_GT(reports, 6);
  EXPECT_TRUE(result == mesh(few, options));
}

TEST_P(Cuda, EveryBrickIsMeshedHoweverManyThereAreForEachWarp) {
  // From fewer bricks than a large GPU has warps to ten times as many, and back.
  const Scene scene = randomScene(5, 40, Falloff::kCubic, false);
  for (const int samples : {60, 300, 900, 301, 61}) {
    const Mesh result = mesh(scene, {.samples = samples});
    const Mesh expected = meshOnCpu(scene, {.samples = samples});
    EXPECT_TRUE(isClosedSolid(result)) << samples;
    EXPECT_NEAR(areaOf(result) / areaOf(expected), 1, 1e-5) << samples;
  }
}

TEST_P(Conformance, SeparateMeshersWorkFromSeparateThreads) {
  const auto mesh_repeatedly = [](int samples, Mesh& result) {
    Mesher own({.backend = GetParam().backend});
    for (int i = 0; i < 5; ++i) own.mesh(coloredScene(), {.samples = samples}, result);
  };
  Mesh results[3];
  {
    std::vector<std::jthread> threads;
    threads.reserve(3);
    for (int i = 0; i < 3; ++i) threads.emplace_back(mesh_repeatedly, 40 + i, std::ref(results[i]));
  }
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(results[i] == mesh(coloredScene(), {.samples = 40 + i}));
}

}  // namespace
}  // namespace metamarch::test
