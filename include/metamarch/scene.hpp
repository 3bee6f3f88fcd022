// A scene: metaballs that add up to a field, or solids that are joined and cut in order.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metamarch/types.hpp"

namespace metamarch {

enum class SceneKind { kMetaballs, kSolids };

/// What a metaball of strength s and radius R adds to the field at distance d.
enum class Falloff {
  kCubic,          ///< s (1 - d²/R²)³ for d < R, else 0.
  kInverseSquare,  ///< s / max(d²/R², 1e-6).
};

/// Each solid is centred on its position, with its axis along y, and has these members of Element.
enum class ShapeKind {
  kMetaball,   ///< radius, strength, extent
  kSphere,     ///< radius
  kEllipsoid,  ///< size
  kBox,        ///< size, round
  kCylinder,   ///< radius, height, round
  kCone,       ///< radius, height, round, top_radius
  kTorus,      ///< radius, tube
  kCurve,      ///< points
  kGroup,      ///< elements. Among metaballs, it only moves and colours them.
};

/// What a solid does to those before it in its list.
enum class Operation { kAdd, kSubtract, kIntersect, kPaint };

/// x, y, z and w, of any length but zero.
using Quaternion = std::array<double, 4>;

/// At time t an element is moved by amplitude * sin(2 pi * frequency * t + phase), axis by axis.
struct Motion {
  Vec3 amplitude{};
  Vec3 frequency{};  ///< Hz
  Vec3 phase{};      ///< radians
  bool operator==(const Motion&) const = default;
};

/// The share of the way after a share u of the time: u, 3u² - 2u³, u², or 1 - (1 - u)².
enum class Ease { kLinear, kSmooth, kIn, kOut };

/// Each property goes from one key that has it to the next, and holds before and after them.
struct Keyframe {
  double time = 0;  ///< Seconds.
  std::optional<Vec3> position{};
  std::optional<Quaternion> rotation{};
  std::optional<Vec3> scale{};
  std::optional<Color> color{};
  Ease ease = Ease::kLinear;  ///< Towards the next key.
  bool operator==(const Keyframe&) const = default;
};

/// Copy i, from 0, is turned by i * turn about its parent's y axis, then moved by i * offset.
struct Repeat {
  int count = 1;
  Vec3 offset{};
  double turn = 0;  ///< Degrees.
  bool operator==(const Repeat&) const = default;
};

struct CurvePoint {
  Vec3 position{};
  double radius = 1;
  bool operator==(const CurvePoint&) const = default;
};

/// The limits of a scene. Those on copies count each repeat, mirror image and point of a curve.
inline constexpr int kMaxNesting = 16;
inline constexpr int kMaxRepeats = 1000;
inline constexpr int kMaxCurvePoints = 256;
inline constexpr int kMaxKeyframes = 1000;
inline constexpr int kMaxSolidCopies = 100'000;
inline constexpr int kMaxGroupedMetaballs = 1'000'000;

/// A metaball, a solid or a group. A point is taken into the element's frame by subtracting
/// `position`, undoing `rotation` and dividing by `scale`. A metaball's d is then its distance to
/// the box with half-sizes `extent`, which gives balls, capsules, slabs and rounded boxes.
struct Element {
  Vec3 position{};
  double radius = 1;
  double strength = 1;  ///< Within ±1e15. A negative strength carves.
  Vec3 extent{};
  Quaternion rotation{0, 0, 0, 1};
  Vec3 scale{1, 1, 1};  ///< For a solid or a group, three equal and positive numbers.
  std::optional<Color> color{};
  Motion motion{};
  /// Adds mirror images in its parent's planes x = 0, y = 0 and z = 0: up to seven copies.
  std::array<bool, 3> mirror{};
  bool hidden = false;  ///< A hidden element does nothing.
  std::string name{};

  ShapeKind shape = ShapeKind::kMetaball;
  Operation op = Operation::kAdd;
  double blend = 0;    ///< How far the operation is smoothed, in its parent's units.
  Vec3 size{2, 2, 2};  ///< Full lengths.
  double height = 2;
  double round = 0;  ///< The radius of the edges, within the shape's size.
  double top_radius = 0;
  double tube = 0.25;  ///< A radius.
  double shell = 0;    ///< Hollows a solid, and leaves a wall this thick.
  std::vector<CurvePoint> points{};
  Repeat repeat{};
  std::vector<Keyframe> keys{};  ///< In order of time.
  std::vector<Element> elements{};
  bool operator==(const Element&) const = default;
};

/// The field of metaballs is their sum, with colours blended in linear light and the positive terms
/// as weights. That of solids is a signed distance, negative inside: see docs/scene-format.md.
struct Scene {
  Falloff falloff = Falloff::kCubic;
  double threshold = 0.6;  ///< The level of metaballs, unless MeshOptions gives one.
  /// The box to sample. Without one, it is fitted to hold the surface through the whole motion.
  std::optional<Box> bounds{};
  std::vector<Element> elements{};
  /// A JSON object for viewers (camera, material), or empty. It is saved and loaded, never read.
  std::string view{};
  SceneKind kind = SceneKind::kMetaballs;
  std::string units{};               ///< "mm", "cm", "m", "in" or empty.
  std::optional<double> duration{};  ///< Seconds, after which time loops.
  bool operator==(const Scene&) const = default;
};

/// The level of the scene's own surface: its threshold, or 0 for solids.
double levelOf(const Scene& scene);

/// Where an element's keys and motion have taken it, in its parent's frame.
Vec3 positionAt(const Element& element, double time);

/// Whether time changes the scene's surface.
bool moves(const Scene& scene);

/// The scene's field at each point. Throws Error if the scene is invalid.
std::vector<float> sampleField(const Scene& scene, std::span<const Vec3> points, double time = 0);

}  // namespace metamarch
