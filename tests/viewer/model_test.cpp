// The parts of the window that need neither OpenGL nor ImGui.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "app/viewer/model/adding.hpp"
#include "app/viewer/model/arranging.hpp"
#include "app/viewer/model/autosave.hpp"
#include "app/viewer/model/placing.hpp"
#include "app/viewer/model/subject.hpp"
#include "metamarch/input.hpp"

namespace metamarch::viewer {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Le;

void expectClassic(const Scene& scene, double share) {
  for (const Element& ball : scene.elements) {
    EXPECT_NEAR(ball.strength * ball.radius * ball.radius,
                share * (ball.strength > 0 ? 0.15 : -0.05), 1e-12);
    EXPECT_THAT(ball.motion.amplitude, Each(AllOf(Ge(0.9), Le(1.3))));
    EXPECT_THAT(ball.motion.frequency, Each(AllOf(Ge(0.05), Le(0.2))));
  }
  const auto carvers =
      std::ranges::count_if(scene.elements, [](const Element& ball) { return ball.strength < 0; });
  EXPECT_EQ(carvers * 10, std::ssize(scene.elements) * 4);
}

TEST(Classic, KeepsItsTotalStrengthAtAnyNumberOfBalls) {
  Scene scene = Document::open("classic").content.scene;
  ASSERT_EQ(scene.elements.size(), 10);
  expectClassic(scene, 1);
  for (int count : {40, 5, 25}) {
    setBallCount(scene, count);
    ASSERT_EQ(scene.elements.size(), count);
    expectClassic(scene, 10.0 / count);
  }
}

TEST(Classic, OpensOnSecondsOfMerging) {
  const Document document = Document::open("classic");
  const auto pieces = [&](double time) {
    Mesh mesh;
    Mesher({.backend = Backend::kCpu})
        .mesh(document.content.scene, {.samples = 64, .time = time}, mesh);
    // Each piece without a hole has an Euler characteristic of 2.
    return (std::ssize(mesh.positions) - std::ssize(mesh.triangles) / 2) / 2;
  };
  EXPECT_EQ(pieces(document.opening_time), 1);
  for (const double later : {1, 2}) EXPECT_LE(pieces(document.opening_time + later), 2);
}

TEST(BuiltinScenes, OpenWithoutWarningsAndWithinTheirCameras) {
  ASSERT_GE(builtinSceneNames().size(), 10);
  for (const std::string& name : builtinSceneNames()) {
    const Document document = Document::open(name);
    EXPECT_THAT(document.warnings, IsEmpty()) << name;
    EXPECT_FALSE(document.needs_framing) << name;
    const auto centre =
        Projection(document.camera, {}, {100, 100}).toScreen(centreOf(document.subject()));
    EXPECT_LT(glm::distance(centre.value_or(glm::dvec2(0)), {50, 50}), 10) << name;
  }
}

TEST(BuiltinScenes, ShowEveryShapeAndASwarm) {
  const Scene robot = Document::open("robot").content.scene;
  for (Shape shape :
       {Shape::kBall, Shape::kCapsule, Shape::kSlab, Shape::kBox, Shape::kEllipsoid}) {
    EXPECT_GT(std::ranges::count(robot.elements, shape, shapeOf), 0);
  }
  EXPECT_GE(Document::open("swarm").content.scene.elements.size(), 1000);
}

TEST(Shapes, OutlineMatchesTheMeshedSurface) {
  for (Falloff falloff : {Falloff::kCubic, Falloff::kInverseSquare}) {
    for (const Shape shape : shapesFor(SceneKind::kMetaballs)) {
      Scene scene{.falloff = falloff};
      Element element = makeMetaball(scene, shape, 1, 3);
      EXPECT_EQ(shapeOf(element), shape);
      element.rotation = toQuaternion(glm::angleAxis(0.7, glm::normalize(glm::dvec3(1, 2, 3))));
      scene.elements = {element};
      EXPECT_LT(glm::distance(toGlm(boxOf(scene, element, ownFrame(element, 0), 0).max),
                              toGlm(subjectOf(scene, {}).max)),
                0.02);
    }
  }
}

TEST(Camera, FramesABoxFarFromZeroWithEitherAxisUpAndEitherLens) {
  const Box box{{5e6, -2, 0}, {5e6 + 9, 1, 2}};
  for (const int kind : {0, 1, 2}) {
    Camera camera{.yaw = 40, .pitch = -20, .z_up = kind == 1, .orthographic = kind == 2};
    camera.frame(box, {300, 500});
    const Projection projection(camera, {}, {300, 500});
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 point = cornerOf(box, corner);
      const glm::dvec2 pixel = projection.toScreen(point).value_or(glm::dvec2(-1));
      EXPECT_EQ(glm::clamp(pixel, {0, 0}, {300, 500}), pixel);
      const Ray ray = projection.rayThrough(pixel);
      EXPECT_LT(glm::distance(ray.at(glm::distance(ray.origin, point)), point), 1e-6);
    }
  }
}

TEST(View, ReadsBackExactlyAndKeepsForeignKeys) {
  const View view{{Material::kGlass, {1, 2, 3}, {250, 251, 252}, false, true},
                  Camera{{0.1, 1e7, -1.0 / 3}, 2.5, -170.1, 89, true, true},
                  Reference{"a/é.png", {1, 2, 3}, 4, 90, 0, -5, 0.25}};
  const std::string json = writeView(view, R"({"lens": 50, "camera": {"fov": 40}})");
  std::vector<std::string> warnings;
  EXPECT_EQ(readView(json, warnings).look, view.look);
  EXPECT_EQ(readView(json, warnings).camera, view.camera);
  EXPECT_EQ(readView(json, warnings).reference, view.reference);
  EXPECT_FALSE(readView(writeView({}, json), warnings).reference);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(json, AllOf(HasSubstr(R"("lens":50)"), HasSubstr(R"("fov":40)")));
}

TEST(View, WarnsOfBadValuesAndKeepsTheRest) {
  std::vector<std::string> warnings;
  const View view = readView(
      R"({"material": "gold", "camera": {"distance": 0}, "backdrop": "#12", "ground": false})",
      warnings);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("material"), HasSubstr("backdrop"),
                                             HasSubstr("camera")));
  EXPECT_EQ(view.look, Look{.ground = false});
  EXPECT_FALSE(view.camera);
}

TEST(Document, UndoesWhatLiesBetweenCommitsAsOneStep) {
  Document document = Document::blank();
  const Content start = document.content;
  addOnTop(document, Shape::kSlab);
  document.content.look.material = Material::kToon;
  document.commit();
  const Content edited = document.content;
  document.undo();
  EXPECT_EQ(document.content, start);
  EXPECT_FALSE(document.modified());
  document.redo();
  EXPECT_EQ(document.content, edited);
  document.undo();
  deleteSelection(document);
  document.commit();
  EXPECT_FALSE(document.history().canRedo());
}

TEST(Document, CanBeEmptiedSavedAndFilledAgain) {
  Document document = Document::blank();
  deleteSelection(document);
  document.update();
  document = Document::recovered(document.toJson(), {});
  EXPECT_TRUE(document.modified());
  addOnTop(document, Shape::kBall);
  document.update();
  EXPECT_TRUE(pick(document, {{0, 0, 9}, {0, 0, -1}}));
}

TEST(Document, AddsShapesWithinFixedBoundsAndApart) {
  Document document = Document::open("classic");
  const Scene& scene = document.content.scene;
  for (int i = 0; i < 6; ++i) {
    addOnTop(document, Shape::kBall);
    EXPECT_TRUE(contains({{-2, -2, -2}, {2, 2, 2}}, toGlm(document.selectionBox().max)));
    EXPECT_TRUE(i == 0 || scene.elements.back().position != scene.elements.rbegin()[1].position);
  }
}

TEST(Document, AddsToAMirrorImageWhereItIsAndMovesWithIt) {
  Document document = Document::blank();
  Element& host = document.content.scene.elements[0];
  host.position = {2, 0, 0};
  host.motion = {{0.5, 0, 0}, {1, 0, 0}, {}};
  host.mirror[0] = true;
  document.time = 0.25;
  document.update();
  const Hit hit = pick(document, {{-2.5, 0, 9}, {0, 0, -1}}).value_or(Hit{});
  ASSERT_EQ(hit.path, Path{0});
  addAt(document, Shape::kBall, hit, Operation::kAdd);
  EXPECT_NEAR(positionAt(*document.active(), 0.25)[0], -2.5, 0.01);
  EXPECT_NEAR(positionAt(*document.active(), 0.75)[0], -1.5, 0.01);
}

TEST(Document, FindsAVolumesSubjectAgainAtEachLevel) {
  const std::string path = testing::TempDir() + std::to_string(getpid()) + "_250x2x2_uint8.raw";
  std::string ramp(250 * 2 * 2, 0);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<char>(i % 250);
  writeFile(path, ramp);
  Document document = Document::open(path, {.level = 200.5});
  std::filesystem::remove(path);
  EXPECT_NEAR(document.subject().min[0], 200.5, 0.1);
  document.content.level = 50.5;
  document.update();
  EXPECT_NEAR(document.subject().min[0], 50.5, 0.1);
  document.content.inside = Inside::kBelow;
  document.update();
  EXPECT_NEAR(document.subject().max[0], 50.5, 0.1);
}

TEST(Motion, NeedsAVisibleElementThatSwingsOnOneAxis) {
  Scene scene{.elements = {{.motion = {{1, 0, 0}, {0, 1, 0}, {}}}}};
  EXPECT_FALSE(moves(scene));
  scene.elements[0].motion.frequency[0] = 1;
  EXPECT_TRUE(moves(scene));
  scene.elements[0].hidden = true;
  EXPECT_FALSE(moves(scene));
}

TEST(Crop, KeepsEachSampleInItsPlace) {
  std::vector<std::uint16_t> samples(5 * 4 * 3);
  std::iota(samples.begin(), samples.end(), 0);
  const Volume whole{.data = samples.data(),
                     .type = SampleType::kUint16,
                     .dims = {5, 4, 3},
                     .transform = {{{0, -2, 0, 10}, {3, 0, 1, 20}, {0, 0, 4, 30}}}};
  const auto part = std::get<Volume>(applyCut(whole, {.clip = {{0.5, 0, 1}, {1, 0.01, 1}}}));
  EXPECT_THAT(part.dims, testing::ElementsAre(3, 2, 2));
  EXPECT_EQ(part.data, &samples[22]);
  EXPECT_THAT(stridesOf(part), testing::ElementsAre(1, 5, 20));
  EXPECT_EQ(transformed(part.transform, {1, 1, 1}), transformed(whole.transform, {3, 1, 2}));
}

/// What a job lists, as "a b ", or "all".
std::string listedIn(const MeshJob& job) {
  const Labels labels = job.options.labels.value_or(Labels{.only_listed = true});
  std::string names;
  for (const Segment& segment : labels.segments) names += segment.name + ' ';
  return labels.only_listed ? names : "all";
}

TEST(Parts, HidingReachesTheViewAndTheExportAndCanBeUndone) {
  Document document = Document::open("tests/data/formats/two_layers.seg.nrrd");
  ASSERT_EQ(document.parts().size(), 2U);
  const Segment first = document.parts()[0].segment;
  document.content.parts.show(first, false);
  EXPECT_EQ(listedIn(document.job()), "b ");
  document.dialog_parts = PartFilter::only(first);
  EXPECT_EQ(listedIn(document.animation()(0)), "a ");
  document.dialog_parts.reset();
  document.undo();
  EXPECT_EQ(listedIn(document.job()), "all");
  document.useLabels(false);
  EXPECT_FALSE(document.job().options.labels);
}

TEST(Parts, ThoseThatWereNotAskedForAreListedAndHidden) {
  Document document = Document::open("tests/data/formats/two_layers.seg.nrrd",
                                     {.labels = std::vector<std::string>{"b"}});
  EXPECT_EQ(listedIn(document.job()), "b ");
  ASSERT_EQ(document.parts().size(), 2U);
  document.content.parts.show(document.parts()[0].segment, true);
  EXPECT_EQ(listedIn(document.job()), "a b ");
}

TEST(Parts, TheLobesInTheListAreThoseOfTheMesh) {
  const std::array<float, 8> samples{1, 0, 0, 0, 0, 0, 0, -1};
  Mesh mesh;
  Mesher({.backend = Backend::kCpu})
      .mesh(Volume{.data = samples.data(), .dims = {2, 2, 2}},
            {.level = 0.5, .inside = Inside::kBoth}, mesh);
  ASSERT_EQ(mesh.parts.size(), kLobes.size());
  for (std::size_t i = 0; i < kLobes.size(); ++i) {
    const Part& part = mesh.parts[i];
    EXPECT_EQ(kLobes[i].segment, (Segment{part.label, part.layer, part.name, part.color}));
  }
}

TEST(Autosave, IsOfferedOnlyOnceItsOwnerIsGone) {
  const std::filesystem::path parent =
      testing::TempDir() + "metamarch-autosave-" + std::to_string(getpid());
  auto owner = Autosave::create(parent);
  owner->write("work", "/a b/é.json");
  EXPECT_EQ(Autosave::findAbandoned(parent), nullptr);
  owner.reset();
  const auto found = Autosave::findAbandoned(parent);
  ASSERT_NE(found, nullptr);
  EXPECT_EQ(found->json(), "work");
  EXPECT_EQ(found->origin(), "/a b/é.json");
  found->discard();
  EXPECT_TRUE(std::filesystem::remove(parent));
}

}  // namespace
}  // namespace metamarch::viewer
