// A program written against release 0.1.0. It uses every function, type, member and enumerator of
// that release's headers, and its expected values are what that release's library gave.
//
// If a change makes this fail to build or to pass, it breaks users' programs: mend the library.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <limits>
#include <set>
#include <sstream>

#include <metamarch/error.hpp>
#include <metamarch/io.hpp>
#include <metamarch/mesh.hpp>
#include <metamarch/mesh_tools.hpp>
#include <metamarch/mesher.hpp>
#include <metamarch/source.hpp>
#include <metamarch/types.hpp>

namespace {

using namespace metamarch;
namespace fs = std::filesystem;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

/// Knuth's linear congruential generator, since <random>'s distributions differ between libraries.
struct Random {
  std::uint64_t state = 1;

  /// From -1 to 1, and exact in float32.
  double next() {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<double>(state >> 44) / (1 << 19) - 1;
  }
};

/// A mesh in a few numbers. The triangles must match exactly. The last bits of a vertex depend on
/// the instruction set, so each coordinate is summed over the n vertices with pseudo-random weights
/// and divided by sqrt(n). Two such sums differ by about the root mean square of the differences
/// between their vertices, and one vertex that moves by d changes a sum by about d / sqrt(n).
struct Fingerprint {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  std::uint64_t triangle_hash = 0;
  Vec3 positions{};
  Vec3 normals{};
  Vec3 colors{};
};

template <class T, class Get>
Vec3 weightedSum(const std::vector<T>& values, Get get) {
  Random random;
  Vec3 sum{};
  for (const T& value : values) {
    const double weight = random.next() / std::sqrt(values.size());
    for (int axis = 0; axis < 3; ++axis) sum[axis] += weight * get(value)[axis];
  }
  return sum;
}

Fingerprint fingerprintOf(const Mesh& mesh) {
  std::uint64_t hash = 14695981039346656037U;  // FNV-1a, an index at a time.
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) hash = (hash ^ index) * 1099511628211U;
  }
  const auto itself = [](const Vec3f& v) { return v; };
  const auto rgb = [](Color c) { return Vec3{c.r / 255.0, c.g / 255.0, c.b / 255.0}; };
  return {mesh.positions.size(),
          mesh.triangles.size(),
          hash,
          weightedSum(mesh.positions, itself),
          weightedSum(mesh.normals, itself),
          weightedSum(mesh.colors, rgb)};
}

std::string textOf(const Fingerprint& f) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(6) << '{' << f.vertices << ", " << f.triangles << ", 0x"
      << std::hex << f.triangle_hash;
  for (const Vec3& v : {f.positions, f.normals, f.colors}) {
    out << ", {" << v[0] << ", " << v[1] << ", " << v[2] << '}';
  }
  return out.str() + '}';
}

void expectMesh(const Mesh& mesh, const Fingerprint& released) {
  const Fingerprint found = fingerprintOf(mesh);
  SCOPED_TRACE("found " + textOf(found));
  ASSERT_EQ(found.vertices, released.vertices);
  EXPECT_EQ(found.triangles, released.triangles);
  EXPECT_EQ(found.triangle_hash, released.triangle_hash);
  EXPECT_THAT(found.positions, Pointwise(DoubleNear(2e-5), released.positions));
  EXPECT_THAT(found.normals, Pointwise(DoubleNear(1e-4), released.normals));
  EXPECT_THAT(found.colors, Pointwise(DoubleNear(3e-4), released.colors));
}

template <class Call>
void expectError(Error::Kind kind, Call call) {
  try {
    call();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
  }
}

/// What a progress callback throws to stop the work.
struct Stop {};

/// A folder for one test's files.
struct Folder {
  fs::path path = fs::path(testing::TempDir()) / ("metamarch-released-" + std::to_string(getpid()));

  Folder() { fs::create_directory(path); }
  ~Folder() { fs::remove_all(path); }

  fs::path write(const std::string& name, std::string_view bytes) const {
    writeFile(path / name, bytes);
    return path / name;
  }
};

std::string contentsOf(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class T>
std::string bytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

Scene creature() {
  Scene scene{.falloff = Falloff::kCubic, .threshold = 0.5, .view = R"({"material":"clay"})"};
  scene.elements = {
      {.position = {0.01, 0.02, 0.03}, .radius = 1.3, .color = Color{255, 85, 51}, .name = "body"},
      {.position = {0.6, -0.4, 0.1},
       .radius = 0.5,
       .strength = 1.5,
       .extent = {0, 0.4, 0},
       .rotation = {0.1, 0, 0.3, 1},
       .scale = {1, 1, 1.4},
       .color = Color{.r = 51, .g = 119, .b = 255, .a = 255},
       .motion = {.amplitude = {0.1, 0.2, 0}, .frequency = {1, 0.5, 0}, .phase = {0, 1, 0}},
       .mirror = {true, false, false}},
      {.position = {0, 0.2, 0.55}, .radius = 0.4, .strength = -1},
      {.position = {3, 0, 0}, .hidden = true},
      // Every member, by position.
      {{0, 0.7, 0},
       0.6,
       1,
       {0.2, 0, 0.1},
       {0, 0, 0, 1},
       {1, 1, 1},
       std::nullopt,
       Motion{{0, 0.1, 0}, {0, 1, 0}, {0, 0, 0}},
       {false, false, false},
       false,
       "hat"}};
  return scene;
}

constexpr std::array<int, 3> kDims{33, 14, 11};
constexpr Affine kUnitSpacing{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/// A whole number from 0 to 100, which every sample type holds exactly. The high values are a rough
/// lump that the border cuts.
int lumpAt(int x, int y, int z) {
  const int distance = (x - 15) * (x - 15) / 4 + 2 * (y - 6) * (y - 6) + 2 * (z - 3) * (z - 3);
  return std::clamp(95 - distance + (7 * x + 5 * y + 3 * z) % 6, 0, 100);
}

template <class T>
std::vector<T> lump() {
  std::vector<T> samples;
  for (int z = 0; z < kDims[2]; ++z) {
    for (int y = 0; y < kDims[1]; ++y) {
      for (int x = 0; x < kDims[0]; ++x) samples.push_back(static_cast<T>(lumpAt(x, y, z)));
    }
  }
  return samples;
}

constexpr double kLumpLevel = 49.5;
constexpr Fingerprint kLump{
    958, 1912, 0xb98b0ff52e16a888, {6.941887, 3.580449, 2.488163}, {0.009058, -0.030710, 0.117917}};

/// The lump as a .npy file in C order, which has z fastest.
template <class Convert>
std::string lumpAsNpy(const std::string& type, Convert convert) {
  std::vector<decltype(convert(0))> samples;
  for (int x = 0; x < kDims[0]; ++x) {
    for (int y = 0; y < kDims[1]; ++y) {
      for (int z = 0; z < kDims[2]; ++z) samples.push_back(convert(lumpAt(x, y, z)));
    }
  }
  std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (33, 14, 11), }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\1\0\x76\0", 10) + header + '\n' + bytesOf(samples);
}

/// The bits of a small whole number as float16.
std::uint16_t halfOf(int value) {
  if (value == 0) return 0;
  const int exponent = std::ilogb(value);
  return (exponent + 15) << 10 | (value << (10 - exponent) & 1023);
}

/// Reads a volume's array as the release describes it: dense, with the first axis fastest.
template <class T>
void expectLump(const Volume& volume, SampleType type) {
  ASSERT_EQ(volume.type, type);
  ASSERT_EQ(volume.dims, kDims);
  EXPECT_EQ(volume.value_scale, 1);
  EXPECT_EQ(volume.value_offset, 0);
  EXPECT_EQ(volume.memory, Memory::kHost);
  EXPECT_TRUE(volume.owner);
  const std::vector<T> expected = lump<T>();
  const T* samples = static_cast<const T*>(volume.data);
  EXPECT_EQ(std::vector<T>(samples, samples + expected.size()), expected);
}

class Vectors : public MeshOutput {
 public:
  Memory memory() const override { return Memory::kHost; }

  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) override {
    mesh.positions.resize(vertices);
    mesh.normals.resize(vertices);
    mesh.colors.resize(colored ? vertices : 0);
    mesh.triangles.resize(triangles);
    return {mesh.positions.data(),
            mesh.normals.data(),
            colored ? mesh.colors.data() : nullptr,
            mesh.triangles.data(),
            vertices,
            triangles};
  }

  Mesh mesh;
};

class VectorsWithoutColors : public Vectors {
 public:
  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool /*colored*/) override {
    const MeshBuffers all = Vectors::reserve(vertices, triangles, false);
    return {.positions = all.positions,
            .normals = all.normals,
            .colors = nullptr,
            .triangles = all.triangles,
            .vertex_capacity = all.vertex_capacity,
            .triangle_capacity = all.triangle_capacity};
  }
};

class ReleasedMesher : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    const BackendStatus status = backendStatus(GetParam());
    if (!status.available) GTEST_SKIP() << status.description;
  }

  Mesh meshOf(const Source& source, const MeshOptions& options) {
    Mesh mesh;
    Mesher({.backend = GetParam()}).mesh(source, options, mesh);
    return mesh;
  }

  template <class T>
  void expectLumpMesh(SampleType type) {
    EXPECT_EQ(sizeOf(type), sizeof(T));
    const std::vector<T> samples = lump<T>();
    expectMesh(meshOf(Volume{samples.data(), type, kDims}, {.level = kLumpLevel}), kLump);
  }
};

INSTANTIATE_TEST_SUITE_P(, ReleasedMesher, testing::Values(Backend::kCpu, Backend::kCuda),
                         [](const auto& backend) {
                           return backend.param == Backend::kCpu ? "Cpu" : "Cuda";
                         });

TEST_P(ReleasedMesher, AScene) {
  const MeshOptions options{.samples = 40, .time = 0.3};
  Mesher mesher({.backend = GetParam(), .threads = 2, .stream = nullptr, .time_stages = true});
  EXPECT_EQ(mesher.backend(), GetParam());
  Mesh mesh;
  const MeshInfo info = mesher.mesh(creature(), options, mesh);
  expectMesh(mesh, {2726,
                    5448,
                    0x4ec566fee503acad,
                    {-0.531938, 0.174482, 0.227183},
                    {-0.116707, 0.047343, 0.310168},
                    {0.506072, 0.135529, 0.082721}});
  EXPECT_EQ(mesh.colors[0].a, 255);

  EXPECT_EQ(info.vertices, mesh.positions.size());
  EXPECT_EQ(info.triangles, mesh.triangles.size());
  EXPECT_TRUE(info.colored);
  EXPECT_EQ(info.origin, Vec3{});
  EXPECT_GT(info.working_bytes, 0);
  const StageTimes& times = info.stage_ms;
  EXPECT_GT(times.field + times.classify + times.scan + times.generate, 0);

  const Grid grid = gridOf(creature(), options);
  EXPECT_THAT(grid.dims, ElementsAre(40, 40, 37));
  EXPECT_EQ(grid.dims, info.grid.dims);
  EXPECT_EQ(grid.transform, info.grid.transform);
  EXPECT_EQ(std::ranges::max(gridOf(creature()).dims), 128);
}

TEST_P(ReleasedMesher, AnOpenSceneWithInverseSquareFalloff) {
  const Scene scene{Falloff::kInverseSquare,
                    0.6,
                    Box{{-1.5, -1, -0.5}, {1.5, 1, 1}},
                    {{{-0.71, 0.02, 0.03}, 0.5}, {{0.6, 0.1, 0}, 0.7}},
                    ""};
  expectMesh(meshOf(scene, {36, 1.1, Inside::kAbove, true, 0}), {1777,
                                                                 3494,
                                                                 0xb678ee325e1db11c,
                                                                 {-0.142719, 0.023746, 0.157534},
                                                                 {-0.189785, -0.072363, 0.210821}});
}

TEST_P(ReleasedMesher, ParticlesWithRadiiAndColors) {
  Random random;
  std::vector<Vec3f> positions(60);
  std::vector<float> radii;
  std::vector<Color> colors;
  for (Vec3f& position : positions) {
    for (float& coordinate : position) coordinate = static_cast<float>(2 * random.next());
    radii.push_back(static_cast<float>(0.375 + random.next() / 8));
    colors.push_back({static_cast<std::uint8_t>(4 * colors.size()), 200, 30});
  }
  positions[3][1] = std::numeric_limits<float>::quiet_NaN();
  radii[5] = 0;
  const Particles particles{.positions = positions, .radii = radii, .colors = colors};
  expectMesh(meshOf(particles, {.samples = 38}), {4258,
                                                  8504,
                                                  0x558ff3a17f2757e6,
                                                  {0.009649, -0.206188, -0.300899},
                                                  {0.144190, -0.124936, -0.089256},
                                                  {0.142461, 0.217273, 0.032591}});
}

TEST_P(ReleasedMesher, ParticlesFarFromZero) {
  const auto positions = std::make_shared<std::vector<Vec3f>>(
      std::vector<Vec3f>{{0, 0, 0}, {0.9F, 0.2F, 0.1F}, {0.3F, 1.1F, -0.4F}});
  const Box bounds{.min = {4e6 - 1, -1, -1}, .max = {4e6 + 1, 2, 1}};
  const Particles particles{*positions, {}, {}, 0.5, {4e6, 0, 0}, bounds, Memory::kHost, positions};
  const Mesh mesh = meshOf(particles, {.samples = 31, .level = 0.5});
  expectMesh(mesh, {1470,
                    2936,
                    0xf56288078cf247f6,
                    {0.124944, 0.465948, -0.056130},
                    {-0.134820, 0.486299, 0.389856}});
  EXPECT_THAT(mesh.origin, ElementsAre(4e6, 0.5, 0));
  EXPECT_TRUE(mesh.colors.empty());

  const Particles named{.positions = particles.positions,
                        .radius = 0.5,
                        .origin = particles.origin,
                        .bounds = bounds,
                        .memory = Memory::kHost,
                        .owner = positions};
  EXPECT_TRUE(meshOf(named, {.samples = 31, .level = 0.5}) == mesh);
}

TEST_P(ReleasedMesher, AVolumeOfEachType) {
  expectLumpMesh<std::uint8_t>(SampleType::kUint8);
  expectLumpMesh<std::int8_t>(SampleType::kInt8);
  expectLumpMesh<std::uint16_t>(SampleType::kUint16);
  expectLumpMesh<std::int16_t>(SampleType::kInt16);
  expectLumpMesh<std::uint32_t>(SampleType::kUint32);
  expectLumpMesh<std::int32_t>(SampleType::kInt32);
  expectLumpMesh<float>(SampleType::kFloat32);
  expectLumpMesh<double>(SampleType::kFloat64);
}

TEST_P(ReleasedMesher, AScaledVolumeThatIsSkewedAndMirrored) {
  const auto samples = std::make_shared<std::vector<float>>(lump<float>());
  (*samples)[15 + 33 * (6 + 14 * 3)] = std::numeric_limits<float>::quiet_NaN();
  const Affine transform{{{-0.1, 0.02, 0, 1}, {0, 0.2, 0.01, -2}, {0, 0, 0.3, 0.5}}};
  const Volume named{.data = samples->data(),
                     .type = SampleType::kFloat32,
                     .dims = kDims,
                     .transform = transform,
                     .value_scale = -2,
                     .value_offset = 100,
                     .memory = Memory::kHost,
                     .owner = samples};
  const MeshOptions options{.level = 0, .inside = Inside::kBelow, .open = false};
  const Mesh mesh = meshOf(named, options);
  expectMesh(mesh, {964,
                    1920,
                    0x3c36a4ae524e6005,
                    {-0.163194, -0.356367, 0.871821},
                    {-0.053945, 0.015328, 0.114342}});

  const Volume by_position{
      samples->data(), SampleType::kFloat32, kDims, transform, -2, 100, Memory::kHost, samples};
  EXPECT_TRUE(meshOf(by_position, options) == mesh);
}

TEST_P(ReleasedMesher, IntoTheCallersMemory) {
  const Source source = creature();
  const MeshOptions options{.samples = 24};
  Mesh expected = meshOf(source, options);

  Mesher first(MesherOptions{GetParam(), 1, nullptr, false});
  Mesher second(std::move(first));
  first = std::move(second);
  Vectors vectors;
  const MeshInfo info = first.mesh(source, options, vectors);
  EXPECT_EQ(info.vertices, expected.positions.size());
  EXPECT_EQ(info.stage_ms.generate, 0);
  EXPECT_TRUE(vectors.mesh == expected);

  const std::unique_ptr<MeshOutput> plain = std::make_unique<VectorsWithoutColors>();
  first.mesh(source, options, *plain);
  EXPECT_EQ(static_cast<Vectors&>(*plain).mesh.triangles, expected.triangles);
}

TEST_P(ReleasedMesher, AFailureLeavesTheMeshEmptyAndTheMesherUsable) {
  const std::vector<float> samples = lump<float>();
  const Volume volume{.data = samples.data(), .dims = kDims};
  Mesher mesher({GetParam()});
  Mesh mesh = meshOf(volume, {.level = kLumpLevel});
  expectError(Error::Kind::kInvalidInput, [&] { mesher.mesh(volume, {}, mesh); });  // No level.
  EXPECT_TRUE(mesh == Mesh{});
  const Volume huge{.data = samples.data(), .dims = {32768, 32768, 32768}};
  expectError(Error::Kind::kTooLarge, [&] { mesher.mesh(huge, {.level = 1}, mesh); });
  mesher.mesh(volume, {.level = kLumpLevel}, mesh);
  expectMesh(mesh, kLump);
  EXPECT_EQ(mesher.mesh(volume, {.level = 101}, mesh).triangles, 0);
}

Mesh meshOnCpu(const Source& source, const MeshOptions& options) {
  Mesh mesh;
  Mesher({Backend::kCpu}).mesh(source, options, mesh);
  return mesh;
}

TEST(Released, Backends) {
  EXPECT_TRUE(backendStatus(Backend::kAuto).available);
  EXPECT_FALSE(backendStatus(Backend::kCpu).description.empty());
  const bool has_gpu = backendStatus(Backend::kCuda).available;
  EXPECT_EQ(Mesher().backend(), has_gpu ? Backend::kCuda : Backend::kCpu);
  if (!has_gpu) expectError(Error::Kind::kDevice, [] { Mesher({Backend::kCuda}).backend(); });

  const std::vector<float> samples = lump<float>();
  const Volume volume{.data = samples.data(), .dims = kDims, .memory = Memory::kDevice};
  expectError(Error::Kind::kInvalidInput, [&] { meshOnCpu(volume, {.level = 1}); });
}

TEST(Released, Defaults) {
  EXPECT_EQ(Color{}, (Color{204, 204, 204, 255}));
  EXPECT_EQ(sizeof(Color), 4);
  EXPECT_EQ(Box{}, (Box{{0, 0, 0}, {0, 0, 0}}));
  EXPECT_EQ(Motion{}, (Motion{{}, {}, {}}));
  EXPECT_EQ(Element{}, (Element{{}, 1, 1, {}, {0, 0, 0, 1}, {1, 1, 1}, {}, {}, {}, false, ""}));
  EXPECT_EQ(Scene{}, (Scene{Falloff::kCubic, 0.6, std::nullopt, {}, ""}));
  EXPECT_EQ(Particles{}.radius, 1);
  EXPECT_EQ(Volume{}.transform, kUnitSpacing);

  const MeshOptions options;
  EXPECT_EQ(options.samples, 128);
  EXPECT_FALSE(options.level);
  EXPECT_EQ(options.inside, Inside::kAbove);
  EXPECT_FALSE(options.open);
  EXPECT_EQ(options.time, 0);

  const MesherOptions mesher;
  CUstream_st* const stream = mesher.stream;
  EXPECT_EQ(stream, nullptr);
  EXPECT_EQ(mesher.backend, Backend::kAuto);
  EXPECT_EQ(mesher.threads, 0);
  EXPECT_FALSE(mesher.time_stages);
}

TEST(Released, ResultsCanBeBuiltByPosition) {
  const MeshInfo info{1, 2, true, {3, 4, 5}, Grid{kDims, kUnitSpacing}, StageTimes{6, 7, 8, 9}, 10};
  EXPECT_EQ(info.triangles, 2);
  EXPECT_EQ(info.grid.dims, kDims);
  EXPECT_EQ(info.stage_ms.scan, 8);
  EXPECT_EQ(info.working_bytes, 10);
  EXPECT_EQ((BackendStatus{true, "a GPU"}.description), "a GPU");
  EXPECT_EQ((MeshMeasures{1, 2, false, Box{}}.volume), 2);
  EXPECT_EQ((FileFrame{Scene{}, "mm", "RAS", {"a warning"}}.world), "RAS");

  const Error error(Error::Kind::kIo, "my own");
  const std::runtime_error& base = error;
  EXPECT_STREQ(base.what(), "my own");
  EXPECT_EQ(error.kind(), Error::Kind::kIo);
}

TEST(Released, SamplingAField) {
  const std::vector<Vec3> points{{0, 0, 0}, {-0.6, -0.5, 0.1}, {0.1, 0.8, 0}, {9, 9, 9}};
  EXPECT_THAT(sampleField(creature(), points, 0.3),
              Pointwise(DoubleNear(1e-5), {0.997517, 0.928279, 1.25545, 0.0}));

  const Scene particle{.elements = {{.radius = kParticleReach}}};
  const std::array<Vec3, 1> on_surface{{{1, 0, 0}}};
  EXPECT_NEAR(sampleField(particle, on_surface)[0], 0.6, 1e-6);
}

TEST(Released, SavingAndLoadingAScene) {
  const std::string json = formatScene(creature());
  EXPECT_EQ(parseScene(json), creature());

  std::vector<std::string> warnings;
  const Scene scene =
      parseScene(R"({"version": 1, "mood": 3, "elements": [{"position": [1, 2, 3], "radius": 2}]})",
                 &warnings);
  EXPECT_EQ(scene, (Scene{.elements = {{.position = {1, 2, 3}, .radius = 2}}}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("mood")));
  expectError(Error::Kind::kInvalidInput, [] { parseScene("{"); });

  const Folder folder;
  const InputFile file(folder.write("creature.json", json));
  EXPECT_EQ(file.format(), "scene");
  EXPECT_EQ(std::get<Scene>(file.read().source), creature());
  expectError(Error::Kind::kIo, [&] { InputFile(folder.path / "absent.json").read(); });
}

TEST(Released, AnArrayInCOrderIsReadWithXFastest) {
  const Folder folder;
  const auto to_short = [](int value) { return static_cast<std::int16_t>(value); };
  const fs::path path = folder.write("lump.npy", lumpAsNpy("<i2", to_short));
  const FileFrame frame = InputFile(path).read();  // It outlives the InputFile.
  expectLump<std::int16_t>(std::get<Volume>(frame.source), SampleType::kInt16);
  EXPECT_EQ(std::get<Volume>(frame.source).transform, kUnitSpacing);
  EXPECT_EQ(frame.units, "");
  EXPECT_TRUE(frame.warnings.empty());
  expectMesh(meshOnCpu(frame.source, {.level = kLumpLevel}), kLump);
}

TEST(Released, Float16IsReadAsFloat32) {
  const Folder folder;
  const InputFile file(folder.write("lump.npy", lumpAsNpy("<f2", halfOf)));
  const std::string_view format = file.format();
  EXPECT_EQ(format, "NumPy");
  const FileFrame frame = file.read(0);
  expectLump<float>(std::get<Volume>(frame.source), SampleType::kFloat32);
  expectMesh(meshOnCpu(frame.source, {.level = kLumpLevel}), kLump);
}

TEST(Released, ARawVolume) {
  const Folder folder;
  const fs::path path = folder.write("lump.raw", bytesOf(lump<std::uint16_t>()));
  const FileFrame frame = InputFile(path, {.dims = kDims, .type = SampleType::kUint16}).read();
  expectLump<std::uint16_t>(std::get<Volume>(frame.source), SampleType::kUint16);
}

TEST(Released, AScanInEitherAnatomicalFrame) {
  const Folder folder;
  const fs::path data = folder.write("lump.raw", bytesOf(lump<std::uint8_t>()));
  const fs::path header = folder.write("lump.nhdr", R"(NRRD0004
type: uint8
dimension: 3
sizes: 33 14 11
space: left-posterior-superior
space directions: (2,0,0) (0,3,0) (0,0,4)
space origin: (5,6,7)
space units: "mm" "mm" "mm"
encoding: raw
data file: lump.raw
)");
  const InputFile file(header, {.world = AnatomicalFrame::kLps});
  EXPECT_EQ(file.format(), "NRRD");
  EXPECT_THAT(file.paths(), ElementsAre(header, data));
  const FileFrame lps = file.read();
  EXPECT_EQ(lps.units, "mm");
  EXPECT_EQ(lps.world, "LPS");
  EXPECT_EQ(std::get<Volume>(lps.source).transform,
            (Affine{{{2, 0, 0, 5}, {0, 3, 0, 6}, {0, 0, 4, 7}}}));

  const FileFrame ras =
      InputFile(header, ReadOptions{{}, {}, {}, {}, AnatomicalFrame::kRas}).read();
  EXPECT_EQ(ras.world, "RAS");
  EXPECT_EQ(std::get<Volume>(ras.source).transform,
            (Affine{{{-2, 0, 0, -5}, {0, -3, 0, -6}, {0, 0, 4, 7}}}));
}

TEST(Released, ATableOfParticles) {
  const Folder folder;
  const fs::path path = folder.write("drops.csv", "size;a;b;c\n0,5;1,25;2;3\n0,75;4;5;6,5\n");
  const FileFrame frame =
      InputFile(path, {.columns = {"a", "b", "4", "size"}, .decimal_mark = ','}).read();
  const auto& particles = std::get<Particles>(frame.source);
  EXPECT_THAT(std::vector(particles.positions.begin(), particles.positions.end()),
              ElementsAre(Vec3f{1.25, 2, 3}, Vec3f{4, 5, 6.5}));
  EXPECT_THAT(std::vector(particles.radii.begin(), particles.radii.end()), ElementsAre(0.5, 0.75));
  EXPECT_TRUE(particles.colors.empty());
}

TEST(Released, FramesOfAtoms) {
  const Folder folder;
  const InputFile file(
      folder.write("co.xyz", "2\n\nC 0 0 0\nO 1.1 0 0\n2\n\nC 0 0 0\nO 1.3 0.2 0\n"));
  const std::vector<InputFile> copies(2, file);
  ASSERT_EQ(copies[1].frames(), 2);
  const FileFrame frame = copies[1].read(1);
  EXPECT_EQ(frame.units, "angstrom");
  expectMesh(meshOnCpu(frame.source, {.samples = 20}), {370,
                                                        736,
                                                        0x4dfb4da532e9faa6,
                                                        {2.625029, 0.011320, 0.044101},
                                                        {1.021571, -0.011485, 0.027201},
                                                        {0.216190, -0.098312, -0.102775}});
}

/// A corner of the unit cube, at x = 10.
Mesh tetrahedron() {
  return {{10, 0, 0},
          {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
          {{-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
          {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {}},
          {Triangle{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

TEST(Released, WritingEachFormat) {
  EXPECT_EQ(meshFormatOf("a.ply"), MeshFormat::kPly);
  EXPECT_EQ(meshFormatOf("a.stl"), MeshFormat::kStl);
  EXPECT_EQ(meshFormatOf("a.obj"), MeshFormat::kObj);
  EXPECT_EQ(meshFormatOf("a.glb"), MeshFormat::kGlb);
  expectError(Error::Kind::kInvalidInput, [] { meshFormatOf("a.png"); });

  const Folder folder;
  const auto written = [&](const char* name) {
    writeMesh(folder.path / name, tetrahedron());
    return contentsOf(folder.path / name);
  };
  EXPECT_EQ(written("a.stl").size(), 84 + 4 * 50);
  EXPECT_THAT(written("a.obj"), HasSubstr("\nv 11 0 0 0 1 0\n"));
  EXPECT_THAT(written("a.glb"), testing::StartsWith("glTF"));
  EXPECT_THAT(written("a.ply"), HasSubstr("element face 4\n"));

  const FileFrame frame = InputFile(folder.path / "a.ply").read();
  const auto& vertices = std::get<Particles>(frame.source);
  ASSERT_EQ(vertices.positions.size(), 4);
  EXPECT_EQ(vertices.origin[0] + vertices.positions[1][0], 11);
  EXPECT_EQ(vertices.colors[1], (Color{0, 255, 0}));
}

TEST(Released, WritingReportsProgressAndCanBeAbandoned) {
  const Folder folder;
  const Mesh mesh = meshOnCpu(creature(), {.samples = 40});
  const fs::path path = folder.write("a.ply", "what was there");
  EXPECT_THROW(writeMesh(path, mesh, [](double) { throw Stop{}; }), Stop);
  EXPECT_EQ(contentsOf(path), "what was there");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path), {}), 1);

  std::vector<double> shares;
  const std::function<void(double)> progress = [&](double share) { shares.push_back(share); };
  writeMesh(path, mesh, progress);
  ASSERT_FALSE(shares.empty());
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_GE(shares.front(), 0);
  EXPECT_LE(shares.back(), 1);
}

TEST(Released, Measuring) {
  const MeshMeasures measures = measureMesh(tetrahedron());
  EXPECT_NEAR(measures.area, 1.5 + std::sqrt(0.75), 1e-6);
  EXPECT_NEAR(measures.volume, 1.0 / 6, 1e-6);
  EXPECT_TRUE(measures.closed);
  EXPECT_EQ(measures.bounds.min, (Vec3{10, 0, 0}));
  EXPECT_EQ(measures.bounds.max, (Vec3{11, 1, 1}));

  const Mesh whole = tetrahedron();
  Mesh far{.origin = {1e9, 0, 0},
           .positions = whole.positions,
           .normals = whole.normals,
           .colors = {},
           .triangles = whole.triangles};
  EXPECT_TRUE(measureMesh(far, MeshFormat::kPly).closed);
  EXPECT_FALSE(measureMesh(far, MeshFormat::kStl).closed);  // float32 merges two corners.
  far.triangles.pop_back();
  EXPECT_FALSE(measureMesh(far).closed);
  far.triangles.push_back({0, 1, 4});
  expectError(Error::Kind::kInvalidInput, [&] { measureMesh(far); });
}

TEST(Released, DroppingParts) {
  const Scene hollow_ball_and_droplet{.elements = {{.position = {0.01, 0.02, 0.03}, .radius = 2.5},
                                                   {.radius = 0.9, .strength = -1},
                                                   {.position = {1.9, 0, 0}, .radius = 0.4}}};
  Mesh mesh = meshOnCpu(hollow_ball_and_droplet, {.samples = 32});
  EXPECT_EQ(dropSmallParts(mesh, 0.05), 1);
  expectMesh(mesh, {922,
                    1836,
                    0xf4e9cf5dceb92bde,
                    {0.134159, -0.061655, 0.303254},
                    {0.294018, 0.091381, 0.027676}});
  EXPECT_EQ(dropInnerShells(mesh), 1);
  expectMesh(mesh, {720,
                    1436,
                    0x66e762fc2cf84d7,
                    {0.240889, -0.242157, 0.508866},
                    {0.241060, -0.251484, 0.503755}});
}

// Which triangles are kept is not promised.
TEST(Released, Simplifying) {
  const Mesh before = meshOnCpu(creature(), {.samples = 64});
  Mesh mesh = before;
  simplifyMesh(mesh, 0.25);
  EXPECT_NEAR(1.0 * mesh.triangles.size() / before.triangles.size(), 0.25, 0.03);
  const std::set<Vec3f> positions(before.positions.begin(), before.positions.end());
  EXPECT_TRUE(std::ranges::all_of(mesh.positions, [&](Vec3f p) { return positions.contains(p); }));
  EXPECT_EQ(mesh.normals.size(), mesh.positions.size());
  EXPECT_EQ(mesh.colors.size(), mesh.positions.size());
  EXPECT_TRUE(measureMesh(mesh).closed);
  EXPECT_NEAR(measureMesh(mesh).volume / measureMesh(before).volume, 1, 0.02);

  EXPECT_THROW(simplifyMesh(mesh, 0.5, [](double) { throw Stop{}; }), Stop);
}

}  // namespace
