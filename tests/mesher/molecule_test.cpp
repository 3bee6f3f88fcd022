#include <cmath>
#include <numbers>

#include "tests/mesher/backends.hpp"
#include "tests/mesher/lattices.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/support/soundness.hpp"

namespace metamarch::test {
namespace {

MeshOptions molecular(double cell, double probe = 1.4) {
  return {.cell = cell, .surface = ParticleSurface::kMolecular, .probe = probe};
}

/// Points all over each atom's sphere that no other sphere covers: where the probe's centre may be.
std::vector<Vec3> probePlaces(const Particles& atoms, double probe) {
  constexpr int kOnSphere = 6000;
  std::vector<Vec3> places;
  for (std::size_t atom = 0; atom < atoms.positions.size(); ++atom) {
    for (int i = 0; i < kOnSphere; ++i) {
      const double z = 1 - (2 * i + 1.0) / kOnSphere;
      const double turn = i * std::numbers::pi * (3 - std::sqrt(5));
      const Vec3 out{std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn),
                     z};
      const Vec3 place = widen(atoms.positions[atom]) + out * (atoms.radii[atom] + probe);
      bool open = true;
      for (std::size_t other = 0; other < atoms.positions.size() && open; ++other) {
        const Vec3 apart = place - widen(atoms.positions[other]);
        open = other == atom || dot(apart, apart) >= std::pow(atoms.radii[other] + probe, 2);
      }
      if (open) places.push_back(place);
    }
  }
  return places;
}

TEST_P(Conformance, ALoneAtomIsItsSphereWhateverTheProbe) {
  const std::vector<Vec3f> twice{{1, 2, 3}, {1, 2, 3}};
  for (const double probe : {0.0, 0.05, 1.4, 10.0}) {
    const Mesh result = mesh(Particles{.positions = twice, .radius = 1.7}, molecular(0.2, probe));
    EXPECT_TRUE(isClosedSolid(result));
    EXPECT_NEAR(volumeOf(result), 20.58, 0.25);
    for (const Vec3f& p : result.positions)
      ASSERT_NEAR(length(widen(p) - Vec3{1, 2, 3}), 1.7, 0.002);
  }
}

TEST_P(Conformance, TheProbeLeavesATorusBetweenTwoAtoms) {
  const std::vector<Vec3f> pair{{-2, 0, 0}, {2, 0, 0}};
  const Mesh result = mesh(Particles{.positions = pair, .radius = 1.6}, molecular(0.15));
  EXPECT_TRUE(isSound(result));
  EXPECT_EQ(shellsOf(result).size(), 1);
  const double ring = std::sqrt(3.0 * 3 - 2 * 2);
  for (const Vec3f& p : result.positions) {
    const double x = std::abs(p[0]);
    const double out = std::hypot(p[1], p[2]);
    // The probe touches each atom 1.4 / 3 of the way from its own centre to the atom's.
    const double off =
        x < 2 * 1.4 / 3 ? std::hypot(x, out - ring) - 1.4 : std::hypot(x - 2, out) - 1.6;
    ASSERT_NEAR(off, 0, 0.003);
  }
  EXPECT_EQ(shellsOf(mesh(Particles{.positions = pair, .radius = 1.6}, molecular(0.15, 0))).size(),
            2);
}

TEST_P(LargeInput, EachVertexOfAMoleculeIsAProbesRadiusFromWhereItCanGo) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> share(0, 1);
  std::vector<Vec3f> scattered(24);
  for (Vec3f& p : scattered) p = {9 * share(random), 9 * share(random), 6 * share(random)};
  // In a crystal, four and more spheres meet in one point.
  std::vector<Vec3f> crystal = lattice({3, 3, 2}, 0);
  for (Vec3f& p : crystal) p = {3 * p[0], 3 * p[1], 3 * p[2]};
  for (const std::vector<Vec3f>& positions : {scattered, crystal}) {
    std::vector<float> radii(positions.size(), 1.5F);
    if (positions == scattered) std::ranges::generate(radii, [&] { return 1.1F + share(random); });
    const Particles atoms{.positions = positions, .radii = radii};
    const Mesh result = mesh(atoms, molecular(0.45));
    EXPECT_TRUE(isSound(result));
    ASSERT_GT(result.positions.size(), 2000);
    const std::vector<Vec3> places = probePlaces(atoms, 1.4);
    for (std::size_t i = 0; i < result.positions.size(); i += 7) {
      double least = 100;
      for (const Vec3& place : places) {
        const Vec3 apart = place - widen(result.positions[i]);
        least = std::min(least, dot(apart, apart));
      }
      // The places are 0.14 apart, so the nearest of them is a little further than the true one.
      ASSERT_GT(std::sqrt(least), 1.39);
      ASSERT_LT(std::sqrt(least), 1.55);
    }
    MeshOptions dual = molecular(0.45);
    dual.method = Method::kDual;
    EXPECT_TRUE(isSound(mesh(atoms, dual)));
    EXPECT_NEAR(volumeOf(result), volumeOf(meshOnCpu(atoms, molecular(0.45), 1)), 0.02);
  }
}

TEST_P(Conformance, AMoleculeTakesTheColourOfTheNearestAtom) {
  const std::vector<Vec3f> pair{{0, 0, 0}, {2, 0, 0}};
  const std::vector<float> radii{1.7F, 1.2F};
  const std::vector<Color> colors{{130, 130, 130}, {235, 35, 30}};
  const std::vector<float> charges{0.25F, -1};
  const Mesh result = mesh(
      Particles{pair, radii, colors, 1, {}, {}, Memory::kHost, {}, 1, {{"charge", 1, charges}}},
      molecular(0.2));
  for (std::size_t i = 0; i < result.positions.size(); ++i) {
    const Vec3 p = widen(result.positions[i]);
    const double lead = (length(p) - 1.7) - (length(p - Vec3{2, 0, 0}) - 1.2);
    if (std::abs(lead) < 0.03) continue;
    ASSERT_EQ(result.colors[i], colors[lead > 0]);
    ASSERT_EQ(result.attributes[0].values[i], charges[lead > 0]);
  }
}

TEST_P(LargeInput, AHeapOfAtomsIsRefusedWithItsCause) {
  const std::vector<Vec3f> heap(100'000, {1, 2, 3});
  const std::string message = errorOf(Error::Kind::kTooLarge, [&] {
    mesh(Particles{.positions = heap, .radius = 1.7}, molecular(0.5));
  });
  EXPECT_NE(message.find("more than 1,000 atoms lie within a cube of 6.2"), std::string::npos)
      << message;
}

}  // namespace
}  // namespace metamarch::test
