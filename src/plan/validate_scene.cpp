#include "plan/validate_scene.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "plan/pose.hpp"

namespace metamarch {
namespace {

using Fault = std::optional<SceneFault>;

Fault blame(const std::string& key, const std::string& rule) {
  return SceneFault{"", key, key + ' ' + rule};
}

Fault pastLimit(const std::string& key, const std::string& cause) {
  return SceneFault{"", key, cause, Error::Kind::kTooLarge};
}

Fault within(const char* list, std::size_t index, Fault fault) {
  const std::string item = list + ('[' + std::to_string(index) + ']');
  fault->place = fault->place.empty() ? item : item + '.' + fault->place;
  return fault;
}

bool isFinite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool isPositive(double value) {
  return value > 0 && std::isfinite(value);
}

bool isLength(double value) {
  return value >= 0 && std::isfinite(value);
}

Fault poseFault(const Element& element, const Vec3& position, const Quaternion& rotation,
                const Vec3& scale) {
  const auto zero = [](double value) { return value == 0; };
  if (!isFinite(position)) return blame("position", "must be finite");
  if (!isFinite(rotation) || std::ranges::all_of(rotation, zero)) {
    return blame("rotation", "must be a quaternion other than zero");
  }
  if (!isFinite(scale) || std::ranges::any_of(scale, zero)) {
    return blame("scale", "must not be zero");
  }
  if (element.shape != ShapeKind::kMetaball &&
      (scale[0] < 0 || scale[1] != scale[0] || scale[2] != scale[0])) {
    return blame("scale", "must be one positive number, except for a metaball");
  }
  return std::nullopt;
}

Fault keysFault(const Element& element) {
  const std::vector<Keyframe>& keys = element.keys;
  if (keys.size() > kMaxKeyframes) {
    return pastLimit("keys", "an element may have at most " + showCount(kMaxKeyframes) + " keys");
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Keyframe& key = keys[i];
    Fault fault =
        poseFault(element, key.position.value_or(element.position),
                  key.rotation.value_or(element.rotation), key.scale.value_or(element.scale));
    if (!fault && key.scale && std::ranges::min(*key.scale) < 0) {
      fault = blame("scale", "must be positive in a key");
    }
    if (!(std::abs(key.time) <= 1e15)) fault = blame("time", "must be between -1e15 and 1e15");
    if (i > 0 && key.time < keys[i - 1].time) fault = blame("time", "is before the previous key's");
    if (fault) return within("keys", i, fault);
  }
  return std::nullopt;
}

Fault metaballFault(const Element& element) {
  if (!isPositive(element.radius)) return blame("radius", "must be positive");
  if (!(std::abs(element.strength) <= 1e15)) {
    return blame("strength", "must be between -1e15 and 1e15");
  }
  if (!std::ranges::all_of(element.extent, isLength)) {
    return blame("extent", "must not be negative");
  }
  return std::nullopt;
}

Fault curveFault(const std::vector<CurvePoint>& points) {
  if (points.size() < 2) return SceneFault{"", "points", "a curve needs at least 2 points"};
  if (points.size() > kMaxCurvePoints) {
    return pastLimit("points", "a curve may have at most " + showCount(kMaxCurvePoints) +
                                   " points, not " + showCount(points.size()));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& [position, radius] = points[i];
    if (!isFinite(position)) return within("points", i, blame("position", "must be finite"));
    if (!isLength(radius)) return within("points", i, blame("radius", "must not be negative"));
  }
  return std::nullopt;
}

Fault sizesFault(const Element& solid) {
  const ShapeKind shape = solid.shape;
  if (shape == ShapeKind::kGroup) return std::nullopt;
  if (shape == ShapeKind::kCurve) return curveFault(solid.points);
  if (!isLength(solid.round)) return blame("round", "must not be negative");
  if (shape == ShapeKind::kBox || shape == ShapeKind::kEllipsoid) {
    return std::ranges::all_of(solid.size, isPositive) ? Fault()
                                                       : blame("size", "must be positive");
  }
  const bool cone = shape == ShapeKind::kCone;
  if (cone && !isLength(solid.top_radius)) return blame("top_radius", "must not be negative");
  const bool on_its_tip = cone && solid.radius == 0 && solid.top_radius > 0;
  if (!isPositive(solid.radius) && !on_its_tip) return blame("radius", "must be positive");
  if ((cone || shape == ShapeKind::kCylinder) && !isPositive(solid.height)) {
    return blame("height", "must be positive");
  }
  if (shape == ShapeKind::kTorus && !isPositive(solid.tube)) {
    return blame("tube", "must be positive");
  }
  return std::nullopt;
}

Fault solidFault(const Element& solid) {
  if (solid.shape == ShapeKind::kMetaball) return blame("shape", "must be a solid or a group");
  if (!isLength(solid.blend)) return blame("blend", "must not be negative");
  if (!isLength(solid.shell)) return blame("shell", "must not be negative");
  const Repeat& repeat = solid.repeat;
  if (repeat.count < 1) return blame("repeat", "needs a count of at least 1");
  if (repeat.count > kMaxRepeats) {
    return pastLimit("repeat", "repeat may have a count of at most " + showCount(kMaxRepeats));
  }
  if (!isFinite(repeat.offset) || !std::isfinite(repeat.turn)) {
    return blame("repeat", "must be finite");
  }
  return sizesFault(solid);
}

Fault amongMetaballsFault(const Element& element) {
  constexpr const char* kRule = "is only for a scene of solids";
  if (element.op != Operation::kAdd) return blame("op", kRule);
  if (element.blend != 0) return blame("blend", kRule);
  if (element.shell != 0) return blame("shell", kRule);
  if (element.repeat != Repeat{}) return blame("repeat", kRule);
  if (element.shape == ShapeKind::kMetaball) return metaballFault(element);
  return element.shape == ShapeKind::kGroup ? Fault() : blame("shape", kRule);
}

class SceneChecker {
 public:
  explicit SceneChecker(SceneKind kind) : solids_(kind == SceneKind::kSolids) {}

  /// The list is within `depth` groups, which make this many `copies` of it.
  Fault check(const std::vector<Element>& elements, int depth, double copies) {
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (Fault fault = check(elements[i], depth, copies)) return within("elements", i, fault);
    }
    return std::nullopt;
  }

 private:
  Fault check(const Element& element, int depth, double copies) {
    const Motion& motion = element.motion;
    if (Fault fault = solids_ ? solidFault(element) : amongMetaballsFault(element)) return fault;
    if (Fault fault = poseFault(element, element.position, element.rotation, element.scale)) {
      return fault;
    }
    if (!isFinite(motion.amplitude) || !isFinite(motion.frequency) || !isFinite(motion.phase)) {
      return blame("motion", "must be finite");
    }
    if (Fault fault = keysFault(element)) return fault;

    if (solids_ || depth > 0 || !element.elements.empty()) copies *= copiesOf(element);
    if (solids_ || depth > 0) {
      const bool curve = element.shape == ShapeKind::kCurve;
      total_ += copies * static_cast<double>(curve ? element.points.size() : 1);
    }
    if (const int limit = solids_ ? kMaxSolidCopies : kMaxGroupedMetaballs; total_ > limit) {
      return pastLimit("", "the scene is past the limit of " + showCount(limit) +
                               (solids_ ? " solids, counting each copy and each point of a curve"
                                        : " metaballs in groups, counting each mirror image"));
    }
    if (element.shape != ShapeKind::kGroup) {
      return element.elements.empty() ? Fault() : blame("elements", "are only for a group");
    }
    if (depth == kMaxNesting) {
      return pastLimit("", "groups may be nested at most " + showCount(kMaxNesting) + " deep");
    }
    return check(element.elements, depth + 1, copies);
  }

  bool solids_;
  double total_ = 0;
};

}  // namespace

std::optional<SceneFault> faultOf(const Scene& scene) {
  if (!std::isfinite(scene.threshold)) {
    return SceneFault{"", "threshold", "the threshold must be finite"};
  }
  for (int axis = 0; scene.bounds && axis < 3; ++axis) {
    if (isPositive(scene.bounds->max[axis] - scene.bounds->min[axis])) continue;
    return SceneFault{"bounds", "", "max must exceed min on every axis"};
  }
  if (!isPositive(scene.duration.value_or(1))) return blame("duration", "must be positive");
  constexpr std::array<std::string_view, 5> kUnits{"", "mm", "cm", "m", "in"};
  if (std::ranges::count(kUnits, scene.units) == 0)
    return blame("units", "must be mm, cm, m or in");
  return SceneChecker(scene.kind).check(scene.elements, 0, 1);
}

}  // namespace metamarch
