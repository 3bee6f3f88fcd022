// The gradient on the CPU, against finite differences. tests/python checks it on the GPU.
#include "metamarch/gradient.hpp"

#include <algorithm>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"

namespace metamarch::test {
namespace {

TEST(Gradient, MatchesFiniteDifferencesOnASkewedCroppedAndCappedGrid) {
  std::vector<double> samples(8 * 7 * 6);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double wave = std::sin(12.9 * static_cast<double>(i * i));
    samples[i] = wave + std::copysign(0.2, wave);  // No step takes a sample across the level.
  }
  const Volume volume{.data = samples.data(),
                      .type = SampleType::kFloat64,
                      .dims = {8, 7, 6},
                      .transform = {{{0, -0.5, 0, 1}, {0.3, 0, 0.1, 0}, {0, 0, 0.4, 0}}}};
  const MeshOptions options{.level = 0, .bounds = Box{{-9, -9, 0.5}, {0, 9, 9}}, .edges = true};
  const Mesh mesh = meshOnCpu(volume, options);
  std::vector<Vec3f> pulls;
  for (float i = 0; pulls.size() < mesh.positions.size(); ++i)
    pulls.push_back({std::sin(i), std::cos(2 * i), std::sin(3 * i)});
  std::vector<float> sums(samples.size());
  addGradient(volume, options, mesh.edges, pulls, {sums.data(), stridesOf(volume)});

  const auto loss = [&] {
    const Mesh moved = meshOnCpu(volume, options);
    double total = 0;
    for (std::size_t i = 0; i < pulls.size(); ++i)
      total += dot(widen(moved.positions[i]), widen(pulls[i]));
    return total;
  };
  constexpr double kStep = 0.004;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] += kStep;
    const double above = loss();
    samples[i] -= 2 * kStep;
    EXPECT_NEAR(sums[i], (above - loss()) / (2 * kStep), 5e-4) << i;
    samples[i] += kStep;
  }
  EXPECT_GT(std::ranges::max(sums), 0.2);
}

}  // namespace
}  // namespace metamarch::test
