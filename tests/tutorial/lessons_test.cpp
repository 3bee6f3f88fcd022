#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <thread>

#include "app/tutorial/guide.hpp"
#include "app/tutorial/lesson_run.hpp"
#include "app/tutorial/sources.hpp"
#include "metamarch/input.hpp"

namespace metamarch::tutorial {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Request requestFor(std::string_view name, Values values, Backend backend) {
  return {
      findLesson(name), std::move(values), {.backend = backend}, builtinScene("classic").value()};
}

Report runLesson(std::string_view name, Values values, Backend backend = Backend::kCpu) {
  LessonRun run(requestFor(name, std::move(values), backend));
  run.run();
  return run.report();
}

const Result& resultNamed(const Report& report, std::string_view name) {
  const auto found = std::find_if(report.results.begin(), report.results.end(),
                                  [&](const Result& result) { return result.name == name; });
  return report.results.at(found - report.results.begin());
}

class EveryLesson : public testing::TestWithParam<std::string_view> {
 protected:
  const Lesson& lesson() const { return *findLesson(GetParam()); }

  /// The smallest settings, and awkward ones that fill no block evenly.
  std::vector<Values> settings() const {
    Values least, awkward;
    for (const Control& control : lesson().controls) {
      least.push_back(control.min);
      awkward.push_back(control.option == "count"                       ? 100003
                        : control.steps == Control::Steps::kPowersOfTwo ? 64
                                                                        : control.initial + 1);
    }
    return {least, awkward};
  }
};

TEST_P(EveryLesson, RunsItsHostHalfAndShowsNoDeviceTime) {
  for (const Values& values : settings()) {
    const Report report = runLesson(GetParam(), values);
    ASSERT_EQ(report.state, Report::State::kDone) << report.failure;
    EXPECT_NE(report.host(), nullptr);
    EXPECT_EQ(report.device(), nullptr);
    EXPECT_EQ(report.verified(), std::nullopt);
    EXPECT_EQ(report.start_up_ms, std::nullopt);
    EXPECT_FALSE(report.lines.empty());
  }
}

TEST_P(EveryLesson, VerifiesOnTheGpu) {
  if (const BackendStatus gpu = backendStatus(Backend::kCuda); !gpu.available) {
    GTEST_SKIP() << gpu.description;
  }
  std::vector<Values> all = settings();
  all.push_back(lesson().initialValues());
  for (const Values& values : all) {
    const Report report = runLesson(GetParam(), values, Backend::kCuda);
    ASSERT_EQ(report.state, Report::State::kDone) << report.failure;
    EXPECT_EQ(report.verified(), true);
    EXPECT_TRUE(report.device()->featured);
    EXPECT_GT(report.device()->compute, 0);
  }
}

TEST_P(EveryLesson, VerifiesInTheEmulatorAndShowsNoDeviceTime) {
  if (backendStatus(Backend::kCuda).available) GTEST_SKIP() << "a GPU takes the emulator's place";
  for (const Values& values : settings()) {
    const Report report = runLesson(GetParam(), values, Backend::kAuto);
    ASSERT_EQ(report.state, Report::State::kDone) << report.failure;
    EXPECT_EQ(report.verifiedInEmulator(), true);
    EXPECT_EQ(report.device(), nullptr);
    for (const Result& result : report.emulated) EXPECT_EQ(result.total(), 0);
  }
}

TEST_P(EveryLesson, ShowsItsLaunchAmongTheHostCode) {
  EXPECT_THAT(hostLines(lesson()), Contains(HasSubstr("<<<")));
  EXPECT_THAT(hostLines(lesson()), Not(Contains(StartsWith("__global__"))));
}

TEST_P(EveryLesson, HasTextThatEndsInThingsToTry) {
  const Chapter chapter = readChapter(GetParam());
  ASSERT_GE(chapter.sections.size(), 2U);
  EXPECT_FALSE(chapter.sections[0].paragraphs.empty());
  EXPECT_EQ(chapter.sections.back().heading, "Try this");
  for (const Paragraph& paragraph : chapter.sections.back().paragraphs) {
    EXPECT_TRUE(paragraph.bullet) << paragraph.text;
  }
}

TEST_P(EveryLesson, ShowsWholeKernels) {
  const std::vector<std::string_view> lines = kernelLines(lesson());
  ASSERT_THAT(lines, Contains(StartsWith("__global__")));
  EXPECT_EQ(lines.back(), "}");
}

TEST_P(EveryLesson, HasItsOptionsAndDefaultsInTheGuide) {
  const std::string_view guide = sourceText("tutorial.md");
  const std::size_t row = guide.find("\n| `" + std::string(GetParam()) + "` |");
  ASSERT_NE(row, std::string_view::npos);
  for (const Control& control : lesson().controls) {
    EXPECT_THAT(splitLines(guide.substr(row + 1))[0],
                HasSubstr(std::string(control.option) + ' ' + std::to_string(control.initial)));
  }
}

std::vector<std::string_view> lessonNames() {
  std::vector<std::string_view> names;
  for (const Lesson& lesson : lessons()) names.push_back(lesson.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Tutorial, EveryLesson, testing::ValuesIn(lessonNames()),
                         [](const auto& test) {
                           return std::string(findLesson(test.param)->function);
                         });

TEST(Tutorial, OffsetsTurnHelloIntoWorld) {
  EXPECT_THAT(runLesson("hello", {12}).lines, Contains("On the CPU: Hello World!"));
}

TEST(Tutorial, TheLoopsAgreeWithTheClosedForm) {
  EXPECT_EQ(runLesson("complex-computation", {7}).host()->verified, true);
}

TEST(Tutorial, TheShortPipelineAgreesWithTheMesher) {
  const Report report = runLesson("marching-cubes", {40});
  EXPECT_EQ(resultNamed(report, "The app's mesher").verified, true);
  EXPECT_THAT(report.lines[0], Not(HasSubstr(" 0 triangles")));
}

TEST(Tutorial, EachBlockOfTheImageHasItsOwnHue) {
  const Report report = runLesson("grid-2d", {2, 2, 16, 16});
  ASSERT_EQ(report.image.size(), 32U * 32U);
  const std::set<std::uint32_t> corners{report.image[0], report.image[16], report.image[16 * 32],
                                        report.image[16 * 32 + 16]};
  EXPECT_EQ(corners.size(), 4U);
}

TEST(Tutorial, TheBrickCountIsAsTheTextWorksItOut) {
  EXPECT_THAT(runLesson("marching-cubes", {48}).lines[0], HasSubstr("8 x 8 x 8 = 512 bricks"));
}

TEST(Tutorial, ALongRunCanBeCancelledFromAnotherThread) {
  LessonRun run(requestFor("complex-computation", {16}, Backend::kAuto));
  std::thread worker([&] { run.run(); });
  while (run.report().lines.empty() && run.report().state == Report::State::kRunning) {
    std::this_thread::yield();
  }
  run.cancel();
  worker.join();
  EXPECT_EQ(run.report().state, Report::State::kCancelled);
  EXPECT_EQ(run.report().host(), nullptr);
}

TEST(Tutorial, ASizeThatCannotFitIsRefusedBeforeAnyWork) {
  const Report report = runLesson("complex-computation", {50});
  EXPECT_EQ(report.state, Report::State::kFailed);
  EXPECT_THAT(report.failure, HasSubstr("needs 16 PiB of host memory"));
  EXPECT_EQ(report.work, "");
}

class TutorialOnGpu : public testing::Test {
  void SetUp() override {
    const BackendStatus gpu = backendStatus(Backend::kCuda);
    if (!gpu.available) GTEST_SKIP() << gpu.description;
  }
};

TEST_F(TutorialOnGpu, ShowsWhatTheKernelPrinted) {
  EXPECT_THAT(runLesson("hello", {12}, Backend::kCuda).lines,
              Contains("The GPU says: HELLO WORLD!"));
}

TEST_F(TutorialOnGpu, TooLargeABlockGivesCudasOwnErrorAndTheRestGoesOn) {
  const Report report = runLesson("vector-add", {1025, 256}, Backend::kCuda);
  EXPECT_THAT(resultNamed(report, "One block of N threads").error, HasSubstr("cudaErrorInvalid"));
  EXPECT_EQ(resultNamed(report, "Grid-stride loop").verified, true);
  EXPECT_EQ(report.state, Report::State::kDone);
}

TEST_F(TutorialOnGpu, SlicedLaunchesGiveTheSameSums) {
  const Report report = runLesson("vector-add", {3000001, 1}, Backend::kCuda);
  EXPECT_GT(resultNamed(report, "Grid-stride loop").launches, 1);
  EXPECT_EQ(report.verified(), true);
}

TEST(Tutorial, TheBuildCommandQuotesAwkwardNames) {
  EXPECT_THAT(buildCommand("add.cu"), testing::EndsWith(" add.cu -o ./add && ./add"));
  EXPECT_THAT(buildCommand("-my add.cu"), HasSubstr(" './-my add.cu' -o './-my add' "));
  EXPECT_THAT(buildCommand("a\nb.cu"), Not(HasSubstr("\n")));
}

}  // namespace
}  // namespace metamarch::tutorial
