// Editing a scene's tree. Where an edit should leave the surface alone, its field is compared.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "app/viewer/model/adding.hpp"
#include "app/viewer/model/arranging.hpp"
#include "app/viewer/model/grips.hpp"
#include "app/viewer/model/keys.hpp"
#include "app/viewer/model/placing.hpp"
#include "app/viewer/model/wires.hpp"

namespace metamarch::viewer {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

Document documentOf(const std::string& elements, const std::string& more = R"("kind": "solids")") {
  return Document::recovered(R"({"version": 2, )" + more + R"(, "elements": [)" + elements + "]}",
                             {});
}

void choose(Document& document, std::initializer_list<Path> paths) {
  document.selection = {};
  for (const Path& path : paths) document.selection.add(path);
}

/// At scattered points, at two times.
std::vector<float> fieldOf(const Document& document) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> within(-6, 6);
  std::vector<Vec3> points(500);
  for (Vec3& point : points) point = {within(random), within(random), within(random)};
  std::vector<float> values = sampleField(document.content.scene, points, 0);
  for (const float later : sampleField(document.content.scene, points, 0.7))
    values.push_back(later);
  return values;
}

constexpr const char* kTurnedGroup = R"(
    {"shape": "group", "position": [2, 1, 0], "rotation": [1, 2, 3, 4], "scale": 1.5, "mirror": [false, false, true],
     "elements": [
       {"shape": "box", "size": [1, 2, 0.5], "round": 0.1, "position": [1, 0, 0], "mirror": [true, false, false]},
       {"shape": "curve", "points": [[0, 0, 0, 0.3], [1, 1, 0, 0.2], [1, 2, 1, 0.1]], "repeat": {"count": 3, "turn": 50}},
       {"shape": "cone", "radius": 1, "height": 2, "shell": 0.2,
        "keys": [{"time": 0, "position": [0, 0, 0], "rotation": [0, 0, 0, 1]}, {"time": 1, "position": [1, 1, 1], "rotation": [1, 0, 0, 1]}]}]})";

TEST(Ungrouping, LeavesEveryCopyWhereItWas) {
  Document document = documentOf(kTurnedGroup);
  const std::vector<float> before = fieldOf(document);
  choose(document, {{0}});
  ungroupSelection(document);
  EXPECT_EQ(document.content.scene.elements.size(), 12U);
  EXPECT_THAT(fieldOf(document), Pointwise(FloatNear(1e-3F), before));
}

TEST(Ungrouping, RefusesToLoseKeys) {
  Document document = documentOf(kTurnedGroup);
  choose(document, {{0}});
  ensureKey(*document.active(), 0);
  const Scene before = document.content.scene;
  EXPECT_THAT([&] { ungroupSelection(document); }, ThrowsMessage<Error>(HasSubstr("keyframes")));
  EXPECT_EQ(document.content.scene, before);
}

TEST(Ungrouping, RefusesToLetAMemberIntersectWithTheRest) {
  Document document = Document::open("teapot");
  selectAll(document);
  EXPECT_THAT([&] { ungroupSelection(document); },
              ThrowsMessage<Error>(HasSubstr("“lid” has a member that intersects")));
}

TEST(Grouping, KeepsWhatIntersectsDoingSo) {
  Document document = documentOf(R"({"shape": "sphere", "radius": 5},
      {"shape": "box", "op": "intersect", "size": [9, 2, 9], "position": [1, 0, 0]},
      {"shape": "cylinder", "op": "intersect", "radius": 3, "height": 9})");
  const Scene original = document.content.scene;
  const std::vector<float> before = fieldOf(document);
  choose(document, {{1}, {2}});
  groupSelection(document);
  EXPECT_THAT(fieldOf(document), Pointwise(FloatNear(1e-3F), before));
  ungroupSelection(document);
  EXPECT_EQ(document.content.scene, original);
}

TEST(Effect, KeepsAColourOfItsOwnAndLeavesMembersAlone) {
  Document document = documentOf(R"({"shape": "sphere", "radius": 2, "color": "#00ff00"},
      {"shape": "group", "color": "#0000ff", "elements": [{"shape": "sphere", "radius": 1}]},
      {"shape": "sphere", "radius": 1, "color": "#00ff00"})");
  const std::vector<Element>& elements = document.content.scene.elements;
  choose(document, {{1}, {1, 0}, {2}});
  setEffectOfSelection(document, Operation::kSubtract);
  EXPECT_EQ(elements[1].color, (Color{0, 0, 255}));
  EXPECT_EQ(elements[1].elements[0].op, Operation::kAdd);
  EXPECT_EQ(elements[2].color, std::nullopt);
}

TEST(Grouping, KeepsBlendsMirrorsAndCutsAndIsUndoneByUngrouping) {
  Document document = documentOf(R"(
      {"shape": "sphere", "radius": 3},
      {"shape": "sphere", "radius": 2, "position": [0, 4, 1], "blend": 0.25},
      {"shape": "sphere", "radius": 0.5, "position": [1, 5, 2.5], "mirror": [true, false, false]},
      {"shape": "box", "op": "subtract", "size": [2, 2, 2], "position": [3, 0, 0]},
      {"shape": "sphere", "op": "subtract", "radius": 1, "position": [0, 0, 3]})");
  const Scene original = document.content.scene;
  const std::vector<float> before = fieldOf(document);
  choose(document, {{3}, {4}});
  groupSelection(document);
  choose(document, {{1}, {2}});
  groupSelection(document);
  ASSERT_EQ(document.content.scene.elements.size(), 3U);
  EXPECT_EQ(document.active()->position, (Vec3{0, 4, 1}));
  EXPECT_THAT(fieldOf(document), Pointwise(FloatNear(0.02F), before));
  selectAll(document);
  ungroupSelection(document);
  EXPECT_EQ(document.content.scene, original);
}

TEST(Grouping, OfMetaballsKeepsTheirFieldAndMovesThemAsOne) {
  Document document = documentOf(R"({"position": [1, 2, 0], "radius": 3, "scale": [1, 2, 1]},
      {"position": [2, 2, 1], "radius": 2, "strength": -1, "motion": {"amplitude": [1, 0, 0], "frequency": [1, 0, 0]}})",
                                 R"("kind": "metaballs")");
  const std::vector<float> before = fieldOf(document);
  selectAll(document);
  groupSelection(document);
  EXPECT_THAT(fieldOf(document), Pointwise(FloatNear(1e-4F), before));
  transformPose(*document.active(), 0, glm::translate(glm::dmat4(1), {0, 0, 5}));
  EXPECT_EQ(glm::dvec3(worldFrame(document.content.scene, {0, 1}, 0)[3]), glm::dvec3(2, 2, 6));
}

TEST(Grouping, PastTheLimitIsTakenBack) {
  Document document = documentOf(R"({"shape": "sphere", "radius": 1})");
  for (int depth = 0; depth <= kMaxNesting; ++depth) {
    document.update();
    selectAll(document);
    groupSelection(document);
  }
  EXPECT_THAT([&] { document.update(); }, ThrowsMessage<Error>(HasSubstr("16 deep")));
  EXPECT_EQ(countElements(parseScene(document.toJson())), kMaxNesting + 1U);
}

TEST(Moving, IntoAGroupKeepsThePlaceInTheWorldAndTheFolds) {
  Document document = documentOf(
      R"({"shape": "torus", "radius": 2, "tube": 0.5, "position": [1, 0, 3], "repeat": {"count": 3, "turn": 120}},
      {"shape": "group", "position": [2, 1, 0], "rotation": [1, 2, 3, 4], "scale": 2, "elements": [{"shape": "sphere", "radius": 1}]})");
  const std::vector<float> before = fieldOf(document);
  document.folded = {{1}};
  choose(document, {{0}});
  moveSelection(document, {1, 1});
  EXPECT_EQ(document.selection.active(), (Path{0, 1}));
  EXPECT_EQ(document.folded, std::set<Path>{{0}});
  EXPECT_THAT(fieldOf(document), Pointwise(FloatNear(1e-3F), before));
  choose(document, {{0}});
  moveSelection(document, {0, 0});
  EXPECT_EQ(countElements(document.content.scene), 4U);
}

TEST(Pasting, ConvertsUnitsAndRefusesWhatDoesNotFit) {
  Document from =
      documentOf(R"({"shape": "cylinder", "radius": 2, "height": 3, "position": [0, 1, 0]})",
                 R"("kind": "solids", "units": "cm")");
  selectAll(from);
  Document to = Document::blank(SceneKind::kSolids);
  paste(to, copySelection(from));
  EXPECT_EQ(
      *to.active(),
      (Element{.position = {0, 10, 0}, .radius = 20, .shape = ShapeKind::kCylinder, .height = 30}));
  EXPECT_THAT([&] { paste(to, "a shopping list"); }, ThrowsMessage<Error>(HasSubstr("clipboard")));
  Document balls = Document::blank();
  EXPECT_THAT([&] { paste(balls, copySelection(from)); },
              ThrowsMessage<Error>(HasSubstr("Solids cannot")));
}

TEST(Keys, AChangeAtOneTimeLeavesTheOthers) {
  Element element{.position = {1, 0, 0}};
  ensureKey(element, 0);
  transformPose(element, 2, glm::translate(glm::dmat4(1), {4, 0, 0}));
  transformPose(element, 3, glm::rotate(glm::dmat4(1), 1.0, {1, 0, 0}));
  EXPECT_EQ(positionAt(element, 0)[0], 1);
  EXPECT_EQ(positionAt(element, 1)[0], 3);
  EXPECT_EQ(keyedPose(element, 2).rotation, Element().rotation);
  EXPECT_NEAR(keyedPose(element, 3).rotation[0], std::sin(0.5), 1e-8);
  for (const double time : {0, 3, 2}) removeKey(element, time);
  EXPECT_EQ(element, (Element{.position = {5, 0, 0}}));
}

TEST(Keys, TheEndOfALoopCanBeEditedAndPlayingWraps) {
  Document document = documentOf("", R"("duration": 3)");
  document.time = 3;
  Element element;
  EXPECT_EQ(ensureKey(element, document.now()).time, 3);
  document.advance(0.5);
  EXPECT_EQ(document.time, 0.5);
  ensureKey(element, 4);
  document.content.scene.elements = {element};
  fitKeysInLoop(document.content.scene);
  EXPECT_EQ(document.content.scene.elements[0].keys[0].time, 2.25);
}

TEST(Picking, FindsCuttersPaintAndCopiesAndSeesThroughASection) {
  Document document = documentOf(R"({"shape": "box", "size": [8, 2, 2]},
      {"shape": "group", "op": "subtract", "elements": [{"shape": "sphere", "radius": 0.5, "position": [2, 0, 1], "mirror": [true, false, false]}]},
      {"shape": "sphere", "op": "paint", "radius": 0.3, "position": [0, 0, 1]})");
  document.camera.yaw = document.camera.pitch = 0;
  const auto at = [&](double x) { return pick(document, {{x, 0, 9}, {0, 0, -1}}).value_or(Hit{}); };
  EXPECT_EQ(at(1).path, Path{0});
  EXPECT_EQ(at(-2).path, (Path{1, 0}));
  EXPECT_NEAR(at(-2).point.z, 0.5, 1e-3);
  EXPECT_EQ(at(0).path, Path{2});
  EXPECT_EQ(at(5).path, Path{});
  document.section = Section{2, 0};
  EXPECT_NEAR(at(0).point.z, 0, 1e-3);
  EXPECT_EQ(clickTarget({}, {1, 0}), Path{1});
  EXPECT_EQ(clickTarget(Selection({1}), {1, 0}), (Path{1, 0}));
}

TEST(Picking, TakesTheSideThatIsInside) {
  Document document =
      documentOf(R"({"position": [0, 0, 0], "radius": 1, "strength": -8})", R"("threshold": -1)");
  document.content.inside = Inside::kBelow;
  EXPECT_NEAR(pick(document, {{0, 0, 9}, {0, 0, -1}}).value_or(Hit{}).point.z, std::sqrt(0.5),
              0.01);
}

TEST(Tint, ComesBackWhenTheOnlyColourIsHidden) {
  Document document = Document::blank();
  EXPECT_TRUE(document.hasColors());
  document.active()->hidden = true;
  EXPECT_FALSE(document.hasColors());
}

class EverySolid : public testing::TestWithParam<Shape> {
 protected:
  EverySolid() {
    solid_.rotation = {1, 2, 3, 4};
    solid_.round =
        solid_.shape == ShapeKind::kBox || solid_.shape == ShapeKind::kCylinder ? 0.2 : 0;
  }

  Scene sceneOf(const Element& solid) const {
    return {.elements = {solid}, .kind = SceneKind::kSolids};
  }

  Element solid_ = makeSolid(GetParam(), 1);
};

TEST_P(EverySolid, HasItsOutlineOnItsSurfaceAndRoundAllOfIt) {
  const Scene scene = sceneOf(solid_);
  const Projection projection({.distance = 8}, {}, {500, 500});
  Box outlined = kNoBox;
  forEachShape(scene, {}, 0, [&](const PlacedShape& shape) {
    const Wires wires = wiresOf(scene, shape, projection);
    EXPECT_EQ(wires.edges.size(), GetParam() == Shape::kBox ? 12U
                                  : GetParam() == Shape::kCylinder || GetParam() == Shape::kCone
                                      ? 2U
                                      : 0U);
    for (const Wire& wire : wires.silhouette) {
      for (const glm::dvec3& point : wire) {
        // The circle at a curve's end goes through its tube.
        const float distance = sampleField(scene, std::vector<Vec3>(1, toVec3(point)))[0];
        EXPECT_LT(GetParam() == Shape::kCurve ? distance : std::abs(distance), 1e-3);
        include(outlined, glm::dvec3(projection.toScreen(point).value_or(glm::dvec2(0)), 0));
      }
    }
    return true;
  });
  Mesh mesh;
  Mesher({.backend = Backend::kCpu}).mesh(scene, {.samples = 64}, mesh);
  Box seen = kNoBox;
  for (const Vec3f& p : mesh.positions)
    include(seen, glm::dvec3(projection.toScreen({p[0], p[1], p[2]}).value_or(glm::dvec2(0)), 0));
  EXPECT_LT(glm::distance(toGlm(outlined.min), toGlm(seen.min)), 4);
  EXPECT_LT(glm::distance(toGlm(outlined.max), toGlm(seen.max)), 4);
}

TEST_P(EverySolid, HasGripsThatFollowTheirSizes) {
  const Scene scene = sceneOf(solid_);
  const std::vector<Grip> grips = gripsOf(scene, solid_, {1, 0, 0});
  ASSERT_FALSE(grips.empty());
  for (std::size_t i = 0; i < grips.size(); ++i) {
    const Element grown = withSize(solid_, grips[i], grips[i].size + 0.25);
    const glm::dvec3 wanted = transformed(ownFrame(solid_, 0), grips[i].at + 0.25 * grips[i].way);
    const glm::dvec3 moved =
        transformed(ownFrame(grown, 0), gripsOf(scene, grown, {1, 0, 0})[i].at);
    EXPECT_LT(glm::distance(moved, wanted), 1e-6) << grips[i].name;
  }
}

INSTANTIATE_TEST_SUITE_P(, EverySolid,
                         testing::ValuesIn(shapesFor(SceneKind::kSolids).begin(),
                                           shapesFor(SceneKind::kSolids).end()),
                         [](const auto& test) { return nameOf(test.param); });

}  // namespace
}  // namespace metamarch::viewer
