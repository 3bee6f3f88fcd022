// Wrong input, and input at the limits of the mesher's index types.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {
namespace {

using testing::HasSubstr;

std::string refusalOf(const Source& source, const MeshOptions& options = {.level = 0.5},
                      Error::Kind kind = Error::Kind::kInvalidInput) {
  return errorOf(kind, [&] { meshOnCpu(source, options); });
}

/// Zeros that take no memory until they are written.
Volume zeroBytes(const Index3& dims) {
  const std::shared_ptr<void> data(std::calloc(std::size_t{1} * dims[0] * dims[1], dims[2]),
                                   std::free);
  return {.data = data.get(), .type = SampleType::kUint8, .dims = dims, .owner = data};
}

std::uint8_t* bytesOf(const Volume& volume) {
  return static_cast<std::uint8_t*>(const_cast<void*>(volume.data));
}

TEST(Refusal, NamesTheElementAndItsFault) {
  const std::pair<Element, const char*> cases[] = {
      {{.position = {0, NAN, 0}}, "position"},       {{.radius = 0}, "radius"},
      {{.strength = INFINITY}, "strength"},          {{.extent = {0, -1, 0}}, "extent"},
      {{.rotation = {0, 0, 0, 0}}, "rotation"},      {{.scale = {1, 1, 0}}, "scale"},
      {{.motion = {.phase = {NAN, 0, 0}}}, "motion"}};
  for (const auto& [element, fault] : cases) {
    EXPECT_THAT(refusalOf(Scene{.elements = {{}, element}}),
                HasSubstr(std::string("elements[1]: ") + fault));
  }
}

TEST(Refusal, OfOptionsAndBounds) {
  EXPECT_THAT(refusalOf(Scene{}, {.samples = 1}), HasSubstr("from 2 to 32768"));
  EXPECT_THAT(refusalOf(Scene{}, {.samples = 32769}), HasSubstr("from 2 to 32768"));
  EXPECT_THAT(refusalOf(Scene{}, {.samples = 32768}, Error::Kind::kTooLarge), HasSubstr("limit"));
  EXPECT_THAT(refusalOf(Scene{}, {.level = NAN}), HasSubstr("level"));
  EXPECT_THAT(refusalOf(Scene{.bounds = Box{{0, 0, 0}, {1, 0, 1}}}), HasSubstr("bounds"));
  EXPECT_THAT(refusalOf(Scene{.falloff = Falloff::kInverseSquare, .threshold = 0}, {}),
              HasSubstr("give the scene bounds"));
}

TEST(Refusal, OfVolumes) {
  EXPECT_THAT(refusalOf(Volume{}), HasSubstr("no data"));
  EXPECT_THAT(refusalOf(zeroBytes({2, 2, 2}), {}), HasSubstr("needs a level"));
  EXPECT_THAT(refusalOf(zeroBytes({5, 1, 5})), HasSubstr("5 x 1 x 5"));
  Volume volume = zeroBytes({2, 2, 2});
  volume.memory = Memory::kDevice;
  EXPECT_THAT(refusalOf(volume), HasSubstr("device memory"));
  volume.transform = {{{1, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}}};
  EXPECT_THAT(refusalOf(volume), HasSubstr("one plane"));
}

TEST(Refusal, OfParticles) {
  const Vec3f positions[2] = {};
  const float radii[1] = {1};
  EXPECT_THAT(refusalOf(Particles{positions, radii}), HasSubstr("one radius each"));
  EXPECT_THAT(refusalOf(Particles{.positions = positions, .radius = 0}), HasSubstr("radius"));
}

TEST(Backends, AutoTakesCudaOrElseTheCpuAndCudaSaysWhyNot) {
  const BackendStatus cuda = backendStatus(Backend::kCuda);
  EXPECT_EQ(Mesher().backend(), cuda.available ? Backend::kCuda : Backend::kCpu);
  EXPECT_FALSE(cuda.description.empty());
  if (cuda.available) return;
  EXPECT_THAT(errorOf(Error::Kind::kDevice, [] { const Mesher unused({Backend::kCuda}); }),
              HasSubstr(cuda.description));
}

TEST_P(LargeInput, SceneAt2048) {
  // Small balls in the first and the last corner, and one across blocks in the middle.
  Scene scene{.bounds = Box{{0, 0, 0}, {2047, 2047, 2047}}};
  for (const double at : {30.3, 1000.3, 2020.3}) scene.elements.push_back({{at, at, at}, 50});
  const Mesh result = mesh(scene, {.samples = 2048});
  EXPECT_TRUE(isClosedSolid(result));
  EXPECT_NEAR(volumeOf(result) / (3 * 4.18879 * std::pow(50 / kParticleReach, 3)), 1, 0.003);
}

TEST_P(LargeInput, VolumeOfMoreThan32BitsOfSamples) {
  const Volume volume = zeroBytes({2048, 2048, 1030});
  const std::size_t last = std::size_t{2048} * 2048 * 1030 - 1;
  bytesOf(volume)[last] = 2;
  bytesOf(volume)[last - std::size_t{2048} * 2048 * 2 - 2048 * 3 - 4] = 4;
  const Mesh result = mesh(volume, {.level = 1});
  EXPECT_TRUE(isClosedSolid(result));
  EXPECT_EQ(result.positions.size(), 12);
  EXPECT_THAT(result.positions,
              testing::IsSupersetOf({Vec3f{2046.5, 2047, 1029}, Vec3f{2043, 2044, 1027.75}}));
}

TEST_P(LargeInput, MeshPast32BitIndicesIsRefused) {
  // A checkerboard has three vertices for each sample; with odd sides, samples simply alternate.
  constexpr std::size_t kSide = 1129;
  const Volume volume = zeroBytes({kSide, kSide, kSide});
  for (std::size_t i = 0; i < kSide * kSide * kSide; i += 2) bytesOf(volume)[i] = 1;
  const std::string message =
      errorOf(Error::Kind::kTooLarge, [&] { mesh(volume, {.level = 1, .open = true}); });
  EXPECT_THAT(message, HasSubstr(std::to_string(3 * kSide * kSide * (kSide - 1)) + " vertices"));
  EXPECT_THAT(message, HasSubstr("32-bit"));
}

}  // namespace
}  // namespace metamarch::test
