// The three things that can be meshed: a scene (scene.hpp), particles and a sampled volume.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "metamarch/scene.hpp"
#include "metamarch/types.hpp"

namespace metamarch {

/// A particle's falloff radius R over the radius r of its surface when alone: 1 / sqrt(1 - 0.6^⅓).
inline constexpr double kParticleReach = 2.5272570734888453;

/// A quantity that each particle has. A vertex gets the mean of those that reach it, weighted like
/// their colours. A value that is not finite counts as 0.
struct ParticleAttribute {
  std::string name;
  int components = 1;               ///< 1, or 3 for a vector in the world's axes.
  std::span<const float> values{};  ///< Particle by particle, in the same memory as the positions.
};

/// Cubic balls of strength 1, at level 0.6 unless MeshOptions gives one. The arrays are borrowed.
/// A particle whose position is not finite, or whose radius is not positive, is skipped.
struct Particles {
  std::span<const Vec3f> positions{};  ///< Relative to `origin`.
  std::span<const float> radii{};      ///< One for each particle, or empty to use `radius`.
  std::span<const Color> colors{};     ///< One for each particle, or empty.
  double radius = 1;                   ///< Of a lone particle's surface.
  Vec3 origin{};
  /// The box to sample, in world coordinates. Without one, it is fitted to the particles.
  std::optional<Box> bounds{};
  Memory memory = Memory::kHost;
  std::shared_ptr<const void> owner{};          ///< Optional: keeps the arrays alive.
  double radius_scale = 1;                      ///< Multiplies `radius` or `radii`.
  std::vector<ParticleAttribute> attributes{};  ///< Each becomes an attribute of the mesh.
};

/// 64-bit integers are exact as labels. Against a level, they are rounded to float64.
enum class SampleType {
  // clang-format off
  kUint8, kInt8, kUint16, kInt16, kUint32, kInt32, kFloat32, kFloat64, kFloat16, kUint64, kInt64,
  kBfloat16
  // clang-format on
};

/// The size of one sample in bytes.
std::size_t sizeOf(SampleType type);

/// NumPy's name for it, such as "int16".
const char* sampleTypeName(SampleType type);

/// Rows of a 3 x 4 matrix that takes (i, j, k, 1) to world coordinates. It may skew and mirror.
using Affine = std::array<std::array<double, 4>, 3>;

/// For each axis, the step in memory from one sample to the next, counted in samples.
using Strides = std::array<std::ptrdiff_t, 3>;

/// Samples on a grid. The array is borrowed, in this machine's byte order and aligned for its type.
struct Volume {
  const void* data = nullptr;  ///< Sample (0, 0, 0).
  SampleType type = SampleType::kFloat32;
  std::array<int, 3> dims{};  ///< Each from 2 to 32,768.
  Affine transform{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  double value_scale = 1;  ///< A sample's value is stored * value_scale + value_offset.
  double value_offset = 0;
  Memory memory = Memory::kHost;
  std::shared_ptr<const void> owner{};  ///< Optional: keeps the array alive.
  /// Without them the array is dense, first axis fastest. One in C order has {ny * nz, nz, 1}. They
  /// may be negative or zero, within ±(2³¹ - 1). The mesh does not depend on them.
  std::optional<Strides> strides{};
  /// For labels that overlap: the first sample of layers 1 and up, each laid out like `data`, which
  /// is layer 0. Meshing at a level leaves them out.
  std::vector<const void*> layers{};
};

/// The volume's strides, given or implied.
Strides stridesOf(const Volume& volume);

/// A view of `dims` samples from `first`, in the same place in the world. It copies nothing, so it
/// works in any memory. Throws Error unless they are within the volume.
Volume crop(const Volume& volume, const std::array<int, 3>& first, const std::array<int, 3>& dims);

/// The same samples with another distance between them on each axis, or with the first at another
/// place. The axes keep their directions. Throws Error unless a spacing is positive.
Volume withGeometry(Volume volume, const std::optional<Vec3>& spacing,
                    const std::optional<Vec3>& origin);

/// The distance between samples along each of a grid's axes.
Vec3 spacingOf(const Affine& transform);

using Source = std::variant<Scene, Particles, Volume>;

}  // namespace metamarch
