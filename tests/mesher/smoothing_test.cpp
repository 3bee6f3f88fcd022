// Smoothing, of masks and of any other source.
#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

constexpr double kBallRadius = 20;
constexpr double kBallVolume = 4 * std::numbers::pi / 3 * kBallRadius * kBallRadius * kBallRadius;

Volume ballMask(const Vec3& centre, double slice) {
  Volume mask = makeVolume<std::uint8_t>(
      SampleType::kUint8, {48, 48, static_cast<int>(48 / slice)}, [&](int x, int y, int z) {
        return length(Vec3{1.0 * x, 1.0 * y, slice * z} - centre) <= kBallRadius;
      });
  mask.transform[2][2] = slice;
  return mask;
}

/// The root mean square of the angles between the faces' normals and a ball's, weighted by area.
double degreesFromBall(const Mesh& mesh, const Vec3& centre) {
  double sum = 0;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Vec3 a = widen(mesh.positions[i]);
    const Vec3 b = widen(mesh.positions[j]);
    const Vec3 c = widen(mesh.positions[k]);
    const Vec3 normal = cross(b - a, c - a);
    const Vec3 arm = (a + b + c) * (1.0 / 3) - centre;
    sum +=
        length(normal) / 2 * std::pow(std::atan2(length(cross(normal, arm)), dot(normal, arm)), 2);
  }
  return std::sqrt(sum / areaOf(mesh)) * 180 / std::numbers::pi;
}

TEST_P(LargeInput, SmoothingMakesAMaskOfABallRound) {
  for (const Vec3& centre : {Vec3{24, 24, 24}, Vec3{23.5, 23.5, 23.5}, Vec3{23.8, 24.1, 22.5}}) {
    for (const double slice : {1, 3}) {
      SCOPED_TRACE(testing::PrintToString(centre) + " " + std::to_string(slice));
      const Volume mask = ballMask(centre, slice);
      EXPECT_GT(degreesFromBall(mesh(mask, {.level = 0.5}), centre), 20);
      for (const MeshOptions& options : {MeshOptions{.smooth = kLabelSmoothing, .labels = Labels{}},
                                         MeshOptions{.level = 0.5, .smooth = kLabelSmoothing}}) {
        const Mesh result = mesh(mask, options);
        EXPECT_LT(degreesFromBall(result, centre), slice == 1 ? 2 : 5);
        EXPECT_NEAR(volumeOf(result) / kBallVolume, 1, slice == 1 ? 0.005 : 0.015);
        for (std::size_t i = 0; i < result.positions.size(); ++i) {
          const Vec3 arm = widen(result.positions[i]) - centre;
          ASSERT_GT(dot(arm, widen(result.normals[i])) / length(arm), 0.96);
        }
      }
    }
  }
}

TEST_P(Conformance, SmoothingOnlySlidesVerticesAlongTheirEdges) {
  Scene scene = randomScene(5, 12, Falloff::kCubic, true);
  scene.bounds = Box{{-0.7, -0.8, -0.6}, {0.8, 0.5, 0.7}};
  for (const Source& source : {Source(awkwardNoise({12, 9, 16}, 0)), Source(scene)}) {
    const Mesh plain = mesh(source, {.samples = 30, .level = 0.3, .edges = true});
    const Mesh smooth = mesh(source, {.samples = 30, .level = 0.3, .edges = true, .smooth = 20});
    EXPECT_TRUE(isSound(smooth));
    ASSERT_EQ(smooth.edges.size(), plain.edges.size());
    EXPECT_EQ(smooth.triangles.size(), plain.triangles.size());
    EXPECT_NE(smooth.positions, plain.positions);
    for (std::size_t i = 0; i < plain.edges.size(); ++i) {
      ASSERT_EQ(smooth.edges[i].start, plain.edges[i].start);
      ASSERT_EQ(smooth.edges[i].axis, plain.edges[i].axis);
      ASSERT_THAT(smooth.edges[i].along, testing::AllOf(testing::Gt(0), testing::Lt(1)));
      if (plain.edges[i].start[plain.edges[i].axis] < 0) {
        ASSERT_EQ(smooth.edges[i].along, plain.edges[i].along);  // A cap.
      }
    }
  }
}

TEST_P(Conformance, SmoothedNoiseIsSound) {
  for (unsigned seed = 0; seed < kKindsOfNoise; ++seed) {
    SCOPED_TRACE(seed);
    const Method method = seed % 2 == 0 ? Method::kCubes : Method::kDual;
    expectSoundBothWays(mesher(), awkwardNoise({9, 10, 8}, seed),
                        {.level = 0, .method = method, .smooth = 9});
  }
}

TEST_P(Conformance, SmoothingCalmsNoiseAndKeepsTheVolume) {
  const Vec3 centre{15.2, 15.6, 15.1};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> noise(-0.25, 0.25);
  const Volume rough =
      makeVolume<float>(SampleType::kFloat32, {32, 32, 32}, [&](int x, int y, int z) {
        return 12 - length(Vec3{1.0 * x, 1.0 * y, 1.0 * z} - centre) + noise(random);
      });
  const Mesh before = mesh(rough, {.level = 0});
  for (const int passes : {5, 20, kMaxSmoothing}) {
    const Mesh after = mesh(rough, {.level = 0, .smooth = passes});
    EXPECT_LT(degreesFromBall(after, centre), 0.7 * degreesFromBall(before, centre)) << passes;
    EXPECT_NEAR(volumeOf(after) / volumeOf(before), 1, 0.01) << passes;
  }
}

TEST_P(Conformance, SmoothingLeavesAPlaneWhereItIs) {
  Volume ramp = makeVolume<float>(SampleType::kFloat32, {20, 17, 14},
                                  [](int x, int y, int z) { return 4.3 + 0.4 * x - 0.17 * y - z; });
  ramp.transform[2][2] = 2.5;
  const Mesh plain = mesh(ramp, {.level = 0, .open = true});
  const Mesh smooth = mesh(ramp, {.level = 0, .open = true, .smooth = 30});
  for (std::size_t i = 0; i < plain.positions.size(); ++i) {
    ASSERT_LT(length(widen(smooth.positions[i]) - widen(plain.positions[i])), 0.03);
  }
}

TEST(Refusal, OfTooMuchSmoothing) {
  for (const int passes : {-1, kMaxSmoothing + 1}) {
    EXPECT_THAT(
        errorOf(Error::Kind::kInvalidInput, [&] { meshOnCpu(Scene{}, {.smooth = passes}); }),
        testing::HasSubstr("from 0 to 1000 passes"));
  }
}

}  // namespace
}  // namespace metamarch::test
