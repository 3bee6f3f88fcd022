// Keyframes, loops and groups, in both kinds of scene.
#include <gtest/gtest.h>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {
namespace {

TEST(Keys, EaseBetweenThoseThatHaveAProperty) {
  Element element{.position = {9, 9, 9},
                  .keys = {{.time = 1, .position = Vec3{}},
                           {.time = 2, .color = Color{}},
                           {.time = 5, .position = Vec3{16, 0, 0}}}};
  for (const auto& [ease, x] :
       {std::pair{Ease::kLinear, 4.0}, {Ease::kSmooth, 2.5}, {Ease::kIn, 1.0}, {Ease::kOut, 7.0}}) {
    element.keys[0].ease = ease;
    EXPECT_EQ(positionAt(element, 2), (Vec3{x, 0, 0}));
  }
  EXPECT_EQ(positionAt(element, -3), Vec3{});
  EXPECT_EQ(positionAt(element, 8), (Vec3{16, 0, 0}));
  EXPECT_TRUE(moves({.elements = {{.shape = ShapeKind::kGroup, .elements = {element}}}}));
}

/// A ball on an arm that makes a quarter turn, grows and changes colour in each loop of 4 seconds.
Scene swingingArm(SceneKind kind) {
  const bool solid = kind == SceneKind::kSolids;
  const Element ball{.position = {2, 0, 0},
                     .radius = solid ? 0.5 : 0.5 * kParticleReach,
                     .shape = solid ? ShapeKind::kSphere : ShapeKind::kMetaball};
  const Element arm{.position = {0, 1, 0},
                    .shape = ShapeKind::kGroup,
                    .keys = {{0, {}, Quaternion{0, 0, 0, 1}, Vec3{1, 1, 1}, Color{255, 0, 0}},
                             {4, {}, Quaternion{0, -1, 0, -1}, Vec3{2, 2, 2}, Color{0, 0, 255}}},
                    .elements = {ball}};
  return {.elements = {arm}, .kind = kind, .duration = 4};
}

TEST_P(Conformance, KeysMoveAGroupWithinOneGrid) {
  for (const SceneKind kind : {SceneKind::kMetaballs, SceneKind::kSolids}) {
    for (const double time : {0.0, 2.0, 3.9, 6.0, -2.0}) {
      SCOPED_TRACE(time);
      const double share = time == 0 || time == 3.9 ? time / 4 : 0.5;
      const double angle = share * std::acos(0.0);
      const Vec3 centre = Vec3{2 * std::cos(angle), 0, -2 * std::sin(angle)} * (1 + share);
      const Mesh result = mesh(swingingArm(kind), {.samples = 64, .time = time});
      ASSERT_TRUE(isClosedSolid(result));
      for (const Vec3f& position : result.positions) {
        ASSERT_NEAR(length(widen(position) - centre - Vec3{0, 1, 0}), (1 + share) / 2, 0.02);
      }
      if (share == 0.5) {
        EXPECT_EQ(result.colors.at(0), (Color{188, 0, 188}));
      }
    }
  }
}

TEST(Groups, MirrorAndTurnTheirMetaballs) {
  const Element member{.position = {1, 0.5, 0.2},
                       .extent = {0.5, 0, 0.1},
                       .rotation = {0.1, 0.7, 0.3, 0.6},
                       .scale = {1, 0.5, 0.8}};
  const Scene grouped{.elements = {{.position = {3, 0, 0},
                                    .rotation = {0, 0, 1, 1},
                                    .mirror = {true, false, false},
                                    .shape = ShapeKind::kGroup,
                                    .elements = {member}}}};
  for (const Vec3& p : {Vec3{1.2, 0.6, 0.1}, {0.8, 0.4, 0.4}, {1, 0.3, 0}}) {
    const std::vector<Vec3> images{{3 - p[1], p[0], p[2]}, {p[1] - 3, p[0], p[2]}};
    const float alone = sampleField({.elements = {member}}, {&p, 1})[0];
    EXPECT_GT(alone, 0.01);
    for (const float value : sampleField(grouped, images)) EXPECT_NEAR(value, alone, 1e-5);
  }
}

}  // namespace
}  // namespace metamarch::test
