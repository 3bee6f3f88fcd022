#include "app/bench/cases.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <numeric>
#include <random>

#include "base/embedded.hpp"
#include "base/host_memory.hpp"
#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "core/lattice.hpp"
#include "metamarch/input.hpp"
#include "metamarch/io.hpp"

namespace metamarch {
std::span<const EmbeddedFile> benchScenes();
}

namespace metamarch::bench {
namespace {

/// In place of a number of samples.
constexpr int kOwnCell = 0;

/// A coordinate of a sample, with the sine and cosine that the gyroid needs of it.
struct Coordinate {
  double at, sin, cos;
  std::uint64_t index;
};

/// An open volume over [-1, 1]³.
template <class Sample = float, class Function>
Workload sampled(int samples, double level, Function function,
                 SampleType type = SampleType::kFloat32) {
  const double cell = 2.0 / (samples - 1);
  Volume volume{.type = type,
                .dims = {samples, samples, samples},
                .transform = {{{cell, 0, 0, -1}, {0, cell, 0, -1}, {0, 0, cell, -1}}}};
  gridOf(Scene{}, {.samples = samples});  // Refuses a size past the limits before it is allocated.
  const std::size_t size = samples;
  // As a reader or NumPy would allocate it.
  const auto data = std::reinterpret_pointer_cast<Sample>(
      allocateUninitialized(size * size * size * sizeof(Sample)));
  volume.data = data.get();
  volume.owner = data;

  std::vector<Coordinate> axis;
  axis.reserve(size);
  for (int i = 0; i < samples; ++i) {
    const double at = i * cell - 1;
    axis.push_back({at, std::sin(4 * std::numbers::pi * at), std::cos(4 * std::numbers::pi * at),
                    axis.size()});
  }
  parallelFor(size, [&](std::size_t z) {
    Sample* out = data.get() + z * size * size;
    for (const Coordinate& y : axis) {
      for (const Coordinate& x : axis) *out++ = static_cast<Sample>(function(x, y, axis[z]));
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

Workload mask(int samples) {
  const auto inside = [](Coordinate x, Coordinate y, Coordinate z) {
    return length({x.at, y.at, z.at}) < 0.8 ? 1 : 0;
  };
  return sampled<std::uint8_t>(samples, 0.5, inside, SampleType::kUint8);
}

/// Like the bone in a CT scan of a head: a soft-edged shell, which noise makes ragged.
Workload scan(int samples) {
  const auto value = [](Coordinate x, Coordinate y, Coordinate z) {
    // SplitMix64's finaliser makes a sample's noise from its place.
    std::uint64_t hash = (x.index | y.index << 16 | z.index << 32) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
    hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
    const double noise =
        static_cast<double>((hash >> 56) + (hash >> 48 & 255) + (hash >> 40 & 255)) - 382.5;
    const double from_shell = length({x.at / 0.7, y.at / 0.85, z.at / 0.8}) - 1;
    return std::max(1200 - 15000 * std::abs(from_shell), 0.0) + 0.55 * noise;
  };
  return sampled<std::int16_t>(samples, 500.5, value, SampleType::kInt16);
}

Workload coloredBalls(const char* file, int samples) {
  Scene scene = parseScene(embeddedBytes(benchScenes(), file));
  std::mt19937 random(1);
  const auto channel = [&] { return static_cast<std::uint8_t>(random()); };
  for (Element& element : scene.elements) element.color = Color{channel(), channel(), channel()};
  return {std::move(scene), {.samples = samples}};
}

/// Turned shapes of every kind, scattered through a ball that they fill to about a third. Of each
/// ten, seven add, two subtract and one paints. The last one cuts the ball flat at the bottom.
Workload solids(int count, int samples) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random()) * 0x1p-32;
  };
  const auto within = [&](double radius) {
    Vec3 point{1, 1, 1};
    while (length(point) > 1) point = {between(-1, 1), between(-1, 1), between(-1, 1)};
    return scaled(point, radius);
  };
  const auto channel = [&] { return static_cast<std::uint8_t>(random()); };
  const double size = 0.65 / std::cbrt(count);
  const auto some = [&](double share) { return share * size * between(0.7, 1.3); };

  Scene scene{.bounds = Box{{-1, -1, -1}, {1, 1, 1}}, .kind = SceneKind::kSolids};
  for (int i = 0; i + 1 < count; ++i) {
    const Vec3 axis = within(1);
    Element& solid = scene.elements.emplace_back(
        Element{.position = within(1 - 2 * size),
                .radius = some(1),
                .rotation = {axis[0], axis[1], axis[2], between(-1, 1)},
                .color = Color{channel(), channel(), channel()},
                .shape = static_cast<ShapeKind>(static_cast<int>(ShapeKind::kSphere) + i % 7),
                .op = i % 10 < 7   ? Operation::kAdd
                      : i % 10 < 9 ? Operation::kSubtract
                                   : Operation::kPaint,
                .blend = some(0.25),
                .size = {some(1.7), some(1.7), some(1.7)},
                .height = some(1.7),
                .round = i % 2 == 0 ? 0 : some(0.15),
                .top_radius = some(0.3),
                .tube = some(0.35)});
    for (int point = 0; solid.shape == ShapeKind::kCurve && point < 3; ++point) {
      solid.points.push_back({sum({(point - 1) * size, 0, 0}, within(size / 2)), some(0.4)});
    }
  }
  scene.elements.push_back({.position = {0, 0.4, 0},
                            .shape = ShapeKind::kBox,
                            .op = Operation::kIntersect,
                            .blend = size / 4});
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

/// A liquid: those points of a unit lattice of 2 k x 1.6 k x k that are below a wave, and one in
/// 500 of the others, each moved by up to a quarter of the spacing on each axis, in no order.
Workload waves(int k, int samples) {
  std::mt19937 random(1);
  const auto near = [&](int at) {
    return static_cast<float>(at + static_cast<double>(random()) * 0x1p-33 - 0.25);
  };
  const auto points = std::make_shared<std::vector<Vec3f>>();
  for (int z = 0; z < k; ++z) {
    for (int x = 0; x < 2 * k; ++x) {
      const double height = k * (0.7 + 0.35 * std::sin(5.0 * x / k) * std::cos(4.0 * z / k));
      for (int y = 0; y < 8 * k / 5; ++y) {
        if (y < height || random() % 500 == 0) points->push_back({near(x), near(y), near(z)});
      }
    }
  }
  for (std::size_t i = points->size() - 1; i > 0; --i)
    std::swap((*points)[i], (*points)[random() % (i + 1)]);
  MeshOptions options{.smooth = kFluidSmoothing, .surface = ParticleSurface::kFluid};
  if (samples == kOwnCell) {
    options.cell = 0.375;
  } else {
    options.samples = samples;
  }
  return {Particles{.positions = *points, .radius = 0.5, .owner = points}, options};
}

/// Each voxel has the number, from 1, of the nearest of 2,000 random points.
Workload cells2000(int samples) {
  constexpr int kTile = 16;
  gridOf(Scene{}, {.samples = samples});
  std::mt19937 random(1);
  std::vector<Vec3> points(2000);
  for (Vec3& point : points) {
    for (double& part : point) part = static_cast<double>(random()) * 0x1p-32 * samples;
  }
  const std::size_t size = samples;
  const std::shared_ptr<std::uint16_t[]> data(new std::uint16_t[size * size * size]);
  const int tiles = (samples + kTile - 1) / kTile;
  parallelFor(std::size_t{1} * tiles * tiles * tiles, [&](std::size_t tile) {
    const Int3 first = unflatten(tile, {tiles, tiles, tiles}) * kTile;
    const auto distance2 = [&](std::size_t point, Int3 at) {
      const Vec3 apart = difference(points[point], {1.0 * at.x, 1.0 * at.y, 1.0 * at.z});
      return dot(apart, apart);
    };
    // Only a point that is nearly the nearest to the tile's middle can be nearest to any of it.
    const Int3 middle = first + Int3{1, 1, 1} * (kTile / 2);
    std::vector<std::size_t> near(points.size());
    std::iota(near.begin(), near.end(), 0);
    const auto nearest = [&](Int3 at) {
      return std::ranges::min(near, {}, [&](std::size_t point) { return distance2(point, at); });
    };
    const double reach = std::sqrt(distance2(nearest(middle), middle)) + std::sqrt(3) * kTile;
    std::erase_if(near,
                  [&](std::size_t point) { return distance2(point, middle) > reach * reach; });
    for (int i = 0; i < kTile * kTile * kTile; ++i) {
      const Int3 at = first + unflatten(i, {kTile, kTile, kTile});
      if (std::max({at.x, at.y, at.z}) >= samples) continue;
      data[(at.z * size + at.y) * size + at.x] = static_cast<std::uint16_t>(nearest(at) + 1);
    }
  });
  return {Volume{.data = data.get(),
                 .type = SampleType::kUint16,
                 .dims = {samples, samples, samples},
                 .owner = data},
          {.samples = samples, .labels = Labels{}}};
}

}  // namespace

std::vector<Case> standardCases() {
  return {
      {"cayley", {256, 512}, cayley},
      {"gyroid", {512}, gyroid},
      {"mask", {512}, mask},
      {"scan", {512}, scan},
      {"balls64", {256, 512, 1024}, [](int n) { return coloredBalls("balls64.json", n); }},
      {"balls1000", {256}, [](int n) { return coloredBalls("balls1000.json", n); }},
      {"classic", {256}, classic},
      {"solids100", {256, 512}, [](int n) { return solids(100, n); }},
      {"solids1000", {512}, [](int n) { return solids(1000, n); }},
      {"particles100k", {238}, [](int n) { return particleBall(100'000, n); }},
      {"particles1m", {512}, [](int n) { return particleBall(1'000'000, n); }},
      {"cells2000", {512}, cells2000},
      {"waves1m", {kOwnCell}, [](int n) { return waves(90, n); }},
      {"waves10m", {kOwnCell}, [](int n) { return waves(193, n); }},
  };
}

}  // namespace metamarch::bench
