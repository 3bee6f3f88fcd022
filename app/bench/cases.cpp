#include "app/bench/cases.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <random>

#include "base/embedded.hpp"
#include "base/parallel.hpp"
#include "metamarch/input.hpp"
#include "metamarch/io.hpp"

namespace metamarch {
std::span<const EmbeddedFile> benchScenes();
}

namespace metamarch::bench {
namespace {

/// A coordinate of a sample, with the sine and cosine that the gyroid needs of it.
struct Coordinate {
  double at, sin, cos;
};

/// An open float32 volume over [-1, 1]³.
template <class Function>
Workload sampled(int samples, double level, Function function) {
  const double cell = 2.0 / (samples - 1);
  Volume volume{.dims = {samples, samples, samples},
                .transform = {{{cell, 0, 0, -1}, {0, cell, 0, -1}, {0, 0, cell, -1}}}};
  gridOf(Scene{}, {.samples = samples});  // Refuses a size past the limits before it is allocated.
  const std::size_t size = samples;
  const std::shared_ptr<float[]> data(new float[size * size * size]);
  volume.data = data.get();
  volume.owner = data;

  std::vector<Coordinate> axis;
  axis.reserve(size);
  for (int i = 0; i < samples; ++i) {
    const double at = i * cell - 1;
    axis.push_back({at, std::sin(4 * std::numbers::pi * at), std::cos(4 * std::numbers::pi * at)});
  }
  parallelFor(size, [&](std::size_t z) {
    float* out = data.get() + z * size * size;
    for (const Coordinate& y : axis) {
      for (const Coordinate& x : axis) *out++ = static_cast<float>(function(x, y, axis[z]));
    }
  });
  return {volume, {.samples = samples, .level = level, .open = true}};
}

Workload cayley(int samples) {
  return sampled(samples, 0, [](Coordinate x, Coordinate y, Coordinate z) {
    return 16 * x.at * y.at * z.at + 4 * (x.at + y.at + z.at) - 1;
  });
}

Workload gyroid(int samples) {
  return sampled(samples, 0.1, [](Coordinate x, Coordinate y, Coordinate z) {
    return x.sin * y.cos + y.sin * z.cos + z.sin * x.cos;
  });
}

Workload coloredBalls(const char* file, int samples) {
  Scene scene = parseScene(embeddedBytes(benchScenes(), file));
  std::mt19937 random(1);
  const auto channel = [&] { return static_cast<std::uint8_t>(random()); };
  for (Element& element : scene.elements) element.color = Color{channel(), channel(), channel()};
  return {std::move(scene), {.samples = samples}};
}

Workload classic(int samples) {
  return {builtinScene("classic").value(), {.samples = samples}};
}

/// The `count` points of a unit lattice that are nearest to zero, each moved by up to a quarter of
/// the spacing on each axis.
Workload particleBall(std::size_t count, int samples) {
  const int half = static_cast<int>(std::cbrt(0.25 * static_cast<double>(count))) + 2;
  const auto points = std::make_shared<std::vector<Vec3f>>();
  for (int z = -half; z <= half; ++z) {
    for (int y = -half; y <= half; ++y) {
      for (int x = -half; x <= half; ++x) {
        points->push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
      }
    }
  }
  const auto distance2 = [](const Vec3f& p) { return p[0] * p[0] + p[1] * p[1] + p[2] * p[2]; };
  std::ranges::stable_sort(*points, {}, distance2);
  points->resize(count);
  // Back to lattice order, as a simulation would have seeded them.
  std::ranges::sort(*points, {}, [](const Vec3f& p) { return Vec3f{p[2], p[1], p[0]}; });

  std::mt19937 random(1);
  for (Vec3f& point : *points) {
    for (float& coordinate : point) coordinate += static_cast<float>(random()) * 0x1p-33F - 0.25F;
  }
  return {Particles{.positions = *points, .radius = 2 / kParticleReach, .owner = points},
          {.samples = samples}};
}

}  // namespace

std::vector<Case> standardCases() {
  return {
      {"cayley", {256, 512}, cayley},
      {"gyroid", {512}, gyroid},
      {"balls64", {256, 512, 1024}, [](int n) { return coloredBalls("balls64.json", n); }},
      {"balls1000", {256}, [](int n) { return coloredBalls("balls1000.json", n); }},
      {"classic", {256}, classic},
      {"particles100k", {238}, [](int n) { return particleBall(100'000, n); }},
      {"particles1m", {512}, [](int n) { return particleBall(1'000'000, n); }},
  };
}

}  // namespace metamarch::bench
