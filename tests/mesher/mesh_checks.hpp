// The mesh guarantees as checks. They share no code with the meshers.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <memory>
#include <vector>

#include "metamarch/mesher.hpp"

namespace metamarch::test {

using Index3 = std::array<int, 3>;

inline Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Vec3 operator*(const Vec3& a, double factor) {
  return {a[0] * factor, a[1] * factor, a[2] * factor};
}
inline double dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double length(const Vec3& a) {
  return std::hypot(a[0], a[1], a[2]);
}
inline Vec3 widen(const Vec3f& a) {
  return {a[0], a[1], a[2]};
}

double areaOf(const Mesh& mesh);
double volumeOf(const Mesh& mesh);

/// Finite, distinct positions; unit normals; no triangle without area; no directed edge twice.
testing::AssertionResult isWellFormed(const Mesh& mesh);

/// Well formed, with one complete ring of triangles around every vertex, and facing outward.
testing::AssertionResult isClosedSolid(const Mesh& mesh);

/// The true values at the samples of a grid.
struct Samples {
  Grid grid;
  std::function<double(const Index3&)> value;
};

/// Exactly one vertex on each crossed edge, placed and with a normal as the contract says.
testing::AssertionResult interpolatesSamples(const Mesh& mesh, const Samples& samples,
                                             const MeshOptions& options);

/// A volume that owns its samples, value(x, y, z).
template <class Sample, class Function>
Volume makeVolume(SampleType type, const Index3& dims, Function&& value) {
  auto data = std::make_shared<std::vector<Sample>>();
  for (int z = 0; z < dims[2]; ++z) {
    for (int y = 0; y < dims[1]; ++y) {
      for (int x = 0; x < dims[0]; ++x) data->push_back(static_cast<Sample>(value(x, y, z)));
    }
  }
  return {.data = data->data(), .type = type, .dims = dims, .owner = data};
}

/// Noise round level 0, of a kind that the seed chooses: even, tied, close to the level, with NaNs,
/// of wild sizes, or with lone samples that join across a cell. Odd rounds are skewed and mirrored.
Volume awkwardNoise(const Index3& dims, unsigned seed);
inline constexpr unsigned kKindsOfNoise = 7;
inline constexpr unsigned kNoiseWithNans = 3;

/// Meshes a source closed and open, and checks that both are sound.
void expectSoundBothWays(Mesher& mesher, const Source& source, MeshOptions options);

/// Meshes a volume closed and open, and checks every guarantee of both. One that is small enough
/// for the exact checks must be sound too, by either method.
void expectConforms(Mesher& mesher, const Volume& volume, MeshOptions options);

/// Each of a mesh's parts as a mesh of its own.
std::vector<Mesh> partsApart(const Mesh& mesh);

}  // namespace metamarch::test
