// The checks that other tests rely on must find the faults that they look for.
#include "tests/support/soundness.hpp"

#include <gmock/gmock.h>

#include "tests/support/shapes.hpp"

namespace metamarch::test {
namespace {

using testing::HasSubstr;

/// With a triangle on vertices 0, 1 and 2 in the plane z = 0. `more` are vertices 3 and up.
std::size_t crossingsWith(const Triangle& triangle, const std::vector<Vec3f>& more) {
  Mesh mesh;
  mesh.positions = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
  mesh.positions.insert(mesh.positions.end(), more.begin(), more.end());
  mesh.triangles = {{0, 1, 2}, triangle};
  return countCrossings(mesh);
}

TEST(Soundness, FindsCrossingsWhateverTheTrianglesShare) {
  EXPECT_EQ(crossingsWith({3, 4, 5}, {{1, 1, -1}, {1, 1, 1}, {2, 1, 1}}), 1) << "through";
  EXPECT_EQ(crossingsWith({3, 4, 5}, {{1, 1, 0}, {1, 1, 1}, {2, 1, 1}}), 1) << "touching";
  EXPECT_EQ(crossingsWith({3, 4, 5}, {{1, 1, 0}, {2, 1, 0}, {1, 2, 0}}), 1) << "lying on it";
  EXPECT_EQ(crossingsWith({3, 4, 5}, {{3, 3, -1}, {3, 3, 1}, {4, 3, 1}}), 0) << "passing by";
  EXPECT_EQ(crossingsWith({3, 4, 5}, {{3, 3, 0}, {4, 3, 0}, {3, 4, 0}}), 0) << "lying beside it";
  EXPECT_EQ(crossingsWith({0, 3, 4}, {{9, 9, -1}, {9, 9, 1}}), 1) << "through, from a corner";
  EXPECT_EQ(crossingsWith({0, 3, 4}, {{-1, 0, 0}, {0, -1, 0}}), 0) << "away from a corner";
  EXPECT_EQ(crossingsWith({1, 0, 3}, {{1, 1, 0}}), 1) << "folded flat";
  EXPECT_EQ(crossingsWith({1, 0, 3}, {{1, -1, 0}}), 0) << "unfolded";
}

TEST(Soundness, FindsAShellThatFacesTheWrongWay) {
  const auto with_part = [](float x, float size) {
    Mesh mesh;
    addPart(mesh, 0, 3);
    addPart(mesh, x, size);
    return mesh;
  };
  EXPECT_TRUE(isSound(with_part(0, -1)));
  EXPECT_TRUE(isSound(with_part(9, 1)));
  EXPECT_THAT(isSound(with_part(0, 1)).message(), HasSubstr("inside out"));
  EXPECT_THAT(isSound(with_part(9, -1)).message(), HasSubstr("inside out"));
  EXPECT_THAT(isSound(with_part(3.5F, 1)).message(), HasSubstr("cross"));
  EXPECT_NEAR(shellsOf(with_part(0, -1)).at(1).volume, -4.0 / 3, 1e-12);
}

TEST(Soundness, FindsAHoleAndAFlatShell) {
  Mesh mesh = spindle(5);
  mesh.triangles.pop_back();
  EXPECT_TRUE(isSoundSheet(mesh));
  EXPECT_THAT(isSound(mesh).message(), HasSubstr("closed"));
  mesh = spindle(5);
  for (Vec3f& position : mesh.positions) position[2] *= 1e-7F;
  EXPECT_THAT(isSound(mesh).message(), HasSubstr("flat"));
}

TEST(Soundness, SamplesTheDeviationEitherWay) {
  Mesh spiked = spindle(4);
  spiked.positions[0][2] = 3;
  EXPECT_DOUBLE_EQ(sampledDeviation(spindle(4), spiked, 0.5), 2);
  EXPECT_DOUBLE_EQ(sampledDeviation(spiked, spindle(4), 0.5), 2);
}

}  // namespace
}  // namespace metamarch::test
