// Input: volumes that stay in their files, and what is chosen for them.
#include "metamarch/input.hpp"

#include <sys/mman.h>
#include <tbb/task_group.h>

#include <cmath>

#include "metamarch/export.hpp"
#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::HasSubstr;

class InputTest : public FileTest {
 protected:
  /// Distances from the middle of a cube, as float32.
  std::filesystem::path writeDistances(int side) const {
    std::vector<float> values;
    for (int i = 0; i < side * side * side; ++i) {
      const std::array at{i % side, i / side % side, i / side / side};
      values.push_back(std::hypot(at[0] - side / 2.0, at[1] - side / 2.0, at[2] - side / 2.0) -
                       side / 3.0);
    }
    const std::string size = std::to_string(side);
    return write("d_" + size + 'x' + size + 'x' + size + "_float32.raw",
                 {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }

  Mesh meshOf(const Source& source, const MeshOptions& options) {
    Mesh mesh;
    mesher_.mesh(source, options, mesh);
    return mesh;
  }

  Mesher mesher_{{.backend = Backend::kCpu}};
};

TEST_F(InputTest, AVolumeInItsFileIsLikeItsDenseCopy) {
  int views = 0;
  for (const std::string& name : formatFiles({"turn", "skew", "plain"})) {
    SCOPED_TRACE(name);
    const std::string path = std::string(kFormatsFolder) + name;
    const Input input(path);
    const LoadedFrame loaded = input.load(input.frames() - 1);
    const FileFrame dense = InputFile(path).read(input.frames() - 1);
    const auto& view = std::get<Volume>(loaded.source);
    const auto& copy = std::get<Volume>(dense.source);
    EXPECT_FALSE(copy.strides);
    views += stridesOf(view) != stridesOf(copy);
    EXPECT_EQ(chooseLevel(view), chooseLevel(copy));
    EXPECT_EQ(histogramOf(view, 7).counts, histogramOf(copy, 7).counts);
    const Mesh mesh = meshOf(view, loaded.options);
    EXPECT_FALSE(mesh.triangles.empty());
    EXPECT_TRUE(mesh == meshOf(copy, loaded.options));
  }
  EXPECT_GT(views, 0);
}

TEST_F(InputTest, EachChoiceComesWithItsReason) {
  const LoadedFrame field = Input(writeDistances(24), {.radius = 1}).load();
  EXPECT_EQ(field.choices, (Choices{.level = {{0, Reason::kSignChange}},
                                    .inside = {{Inside::kBelow, Reason::kSurrounded}}}));
  EXPECT_THAT(field.ignored, testing::ElementsAre(Parameter::kRadius));
  EXPECT_EQ(Input(writeDistances(24), {.level = 1}).load().choices, Choices{});
  const Input mask(write("m_2x2x2_uint8.raw", std::string("\0\0\0\0\0\0\0\1", 8)));
  EXPECT_EQ(mask.load().choices, (Choices{.labels = {{{}, Reason::kFlatRegions}},
                                          .smooth = {{kLabelSmoothing, Reason::kVoxelSteps}}}));
  EXPECT_EQ(mask.load().options.level, 0.5);
}

TEST_F(InputTest, OnlyADenseCopyTurns64BitIntegersIntoDoubles) {
  const std::array<std::int64_t, 8> samples{0, -5, 0, 0, 0, 0, 0, (std::int64_t{1} << 60) + 1};
  const auto path = write("a_2x2x2_int64.raw", {reinterpret_cast<const char*>(samples.data()), 64});
  const auto view = std::get<Volume>(Input(path).load().source);
  ASSERT_EQ(view.type, SampleType::kInt64);
  EXPECT_EQ(static_cast<const std::int64_t*>(view.data)[7], samples[7]);
  const FileFrame copy = InputFile(path).read();
  EXPECT_EQ(std::get<Volume>(copy.source).type, SampleType::kFloat64);
  EXPECT_THAT(valuesOf(copy), testing::ElementsAre(0, -5, 0, 0, 0, 0, 0, 0x1p60));
}

TEST(CountLabels, FollowsLayersStridesAndScaling) {
  // Two layers, interleaved, of which the last third along x is cropped off.
  std::array<std::uint8_t, 24> samples{};
  samples.fill(3);
  samples[0] = samples[2] = 1;
  samples[4] = 9;
  samples[1] = 4;
  const Volume whole{.data = samples.data(),
                     .type = SampleType::kUint8,
                     .dims = {3, 2, 2},
                     .value_scale = 2,
                     .value_offset = -6,
                     .strides = Strides{2, 6, 12},
                     .layers = {&samples[1]}};
  const Segment named{{2}, 1, "named"};
  EXPECT_THAT(countLabels(crop(whole, {0, 0, 0}, {2, 2, 2}), {named, {{2}, 0, "absent"}}),
              testing::ElementsAre(LabelCount{{{4, true}}, 2}, LabelCount{named, 1}));
}

TEST_F(InputTest, ALabelNeedNotBeInEveryFrame) {
  write("f0_2x2x2_uint8.raw", std::string("\0\0\0\0\0\0\0\1", 8));
  write("f1_2x2x2_uint8.raw", std::string("\7\0\0\0\0\0\0\1", 8));
  const std::string pattern = folder_ / "f####_2x2x2_uint8.raw";
  EXPECT_EQ(Input(pattern).load(1).options.labels, Labels{});
  const Input listed(pattern, {.labels = std::vector<std::string>{"7"}});
  for (const int frame : {0, 1}) {
    EXPECT_EQ(listed.load(frame).options.labels, (Labels{{{.label = {7}}}, true}));
  }
}

TEST(ChooseRadius, FindsTheSpacingOfALargeShuffledLattice) {
  constexpr std::size_t kSide = 50;
  std::vector<Vec3f> positions(kSide * kSide * kSide);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const auto at = [i](std::size_t stride) {
      return 0.25F * static_cast<float>(i / stride % kSide);
    };
    positions[i * 7919 % positions.size()] = {at(1), at(kSide), at(kSide * kSide)};
  }
  positions[0] = {NAN, 0, 0};
  EXPECT_EQ(chooseRadius({.positions = positions}).value, 0.175);
}

TEST(ChooseBackend, TakesTheCpuUnlessTheWorkRepaysStartingCuda) {
  const Scene classic = builtinScene("classic").value_or(Scene{});
  EXPECT_EQ(chooseBackend(classic, {}).value, Backend::kCpu);
  EXPECT_EQ(chooseBackend(classic, {}, 100).value, Backend::kCpu);
  Scene crowd = classic;
  crowd.elements.resize(100000, classic.elements[0]);
  const Choice<Backend> expected = backendStatus(Backend::kCuda).available
                                       ? Choice<Backend>{Backend::kCuda, Reason::kLargeJob}
                                       : Choice<Backend>{Backend::kCpu, Reason::kNoGpu};
  EXPECT_EQ(chooseBackend(crowd, {.samples = 256}), expected);
  EXPECT_EQ(chooseBackend(Volume{.memory = Memory::kDevice}, {}).reason, Reason::kOnDevice);
}

TEST_F(InputTest, AFileThatIsCutShortWhileItIsReadIsAnError) {
  const std::filesystem::path path = writeDistances(64);
  const LoadedFrame loaded = Input(path).load();
  const InputFile file(path);
  Mesh mesh;
  const auto cut = [&](double) { std::filesystem::resize_file(path, 5000); };
  const auto says_so = testing::AllOf(HasSubstr(path.string()), HasSubstr("cut short"));
  EXPECT_THAT(errorFrom([&] { mesher_.mesh(loaded.source, loaded.options, mesh, {cut}); }),
              says_so);
  EXPECT_TRUE(mesh.triangles.empty());
  EXPECT_THAT(errorFrom([&] { rangeOf(std::get<Volume>(loaded.source)); }), says_so);
  EXPECT_THAT(errorFrom([&] { file.read(); }), says_so);

  writeDistances(64);  // Whole again, but what was mapped is now zeros.
  EXPECT_THAT(errorFrom([&] { meshOf(loaded.source, loaded.options); }), says_so);
  EXPECT_FALSE(meshOf(Input(path).load().source, loaded.options).triangles.empty());
}

TEST_F(InputTest, AFileThatIsWrittenOverIsAnErrorButOneThatIsReplacedIsNot) {
  const std::filesystem::path path = writeDistances(24);
  const LoadedFrame first = Input(path).load();
  const Mesh expected = meshOf(first.source, first.options);
  writeFile(path, contentsOf(path));
  EXPECT_TRUE(meshOf(first.source, first.options) == expected);
  const LoadedFrame second = Input(path).load();
  std::filesystem::last_write_time(
      path, std::filesystem::last_write_time(path) + std::chrono::seconds(1));
  EXPECT_THAT(errorFrom([&] { meshOf(second.source, second.options); }), HasSubstr("written to"));
}

TEST_F(InputTest, AFaultInSomeoneElsesMappingStillEndsTheProcess) {
  const Input ours(writeDistances(4));
  const std::unique_ptr<FILE, int (*)(FILE*)> empty(std::tmpfile(), std::fclose);
  const auto* page = static_cast<const volatile char*>(
      mmap(nullptr, 1, PROT_READ, MAP_SHARED, fileno(empty.get()), 0));
  EXPECT_DEATH(static_cast<void>(*page), "");
}

/// What every public call that has a parallel loop makes of a volume and of some particles.
struct Results {
  std::vector<double> values;
  std::vector<Vec3> centres;
  std::vector<double> numbers;
  std::vector<Mesh> meshes;
  std::vector<std::string> files;
  bool operator==(const Results&) const = default;
};

TEST_F(InputTest, NoCallIsUpsetByTheCallersCancelledTaskGroup) {
  const std::filesystem::path volume_path = writeDistances(64);
  const auto run = [&] {
    Results out;
    out.values = valuesOf(InputFile(volume_path).read());
    const LoadedFrame loaded = Input(volume_path).load();
    const Histogram histogram = histogramOf(std::get<Volume>(loaded.source), 3);
    Mesh mesh = meshOf(loaded.source, loaded.options);
    for (const char* name : {"a.ply", "a.stl", "a.obj", "a.glb"}) {
      writeMesh(folder_ / name, mesh);
      out.files.push_back(contentsOf(folder_ / name));
    }
    exportMesh(loaded.source, loaded.options, folder_ / "b.ply",
               {.drop_inner = true, .drop_small = 0.1, .simplify = {.share = 0.5}});
    out.files.push_back(contentsOf(folder_ / "b.ply"));
    const FileFrame cloud = InputFile(folder_ / "a.ply").read();
    const auto& particles = std::get<Particles>(cloud.source);
    out.centres = centresOf(cloud);
    mesh.triangles.pop_back();
    const MeshMeasures holed = measureMesh(mesh);
    EXPECT_FALSE(holed.closed);
    EXPECT_FALSE(measureMesh(mesh, MeshFormat::kStl).closed);
    out.numbers = {holed.area,
                   holed.bounds.max[0],
                   histogram.max,
                   static_cast<double>(histogram.counts[1]),
                   chooseRadius(particles).value,
                   boxOfCentres(particles).max[2],
                   boundsOf(gridOf(particles)).min[1]};
    out.meshes = {mesh, meshOf(particles, {.samples = 40})};
    return out;
  };
  const Results expected = run();
  Results cancelled;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    cancelled = run();
  });
  EXPECT_TRUE(cancelled == expected);
}

}  // namespace
}  // namespace metamarch
