#include "app/viewer/model/keys.hpp"

#include <algorithm>

namespace metamarch::viewer {
namespace {

constexpr double kSameTime = 1e-6;  ///< Seconds.
constexpr double kLeastGap = 0.01;

auto keyNear(auto& keys, double time) {
  return std::ranges::find_if(
      keys, [time](const Keyframe& key) { return std::abs(key.time - time) <= kSameTime; });
}

template <class Value>
bool isKeyed(const Element& element, std::optional<Value> Keyframe::*property) {
  return std::ranges::any_of(element.keys,
                             [&](const Keyframe& key) { return (key.*property).has_value(); });
}

template <class Value>
void setKeyed(Element& element, double time, std::optional<Value> Keyframe::*property,
              const Value& before, const Value& after) {
  if (after == before) return;
  // A property that one key alone has holds for all time, so the others get what they showed.
  if (!isKeyed(element, property)) {
    for (Keyframe& key : element.keys) key.*property = before;
  }
  ensureKey(element, time).*property = after;
}

void scaleTimes(std::vector<Element>& elements, double factor) {
  for (Element& element : elements) {
    for (Keyframe& key : element.keys) key.time = tidy(key.time * factor, kSameTime);
    scaleTimes(element.elements, factor);
  }
}

void setRestingPose(Element& element, const Pose& pose) {
  element.position = pose.position;
  element.rotation = pose.rotation;
  element.scale = pose.scale;
  element.color = pose.color;
}

}  // namespace

const Keyframe* keyAt(const Element& element, double time) {
  const auto key = keyNear(element.keys, time);
  return key != element.keys.end() ? &*key : nullptr;
}

Keyframe& ensureKey(Element& element, double time) {
  std::vector<Keyframe>& keys = element.keys;
  if (const auto key = keyNear(keys, time); key != keys.end()) return *key;
  const Pose pose = keyedPose(element, time);
  Keyframe key{.time = tidy(time, kSameTime)};
  if (keys.empty() || isKeyed(element, &Keyframe::position)) key.position = pose.position;
  if (isKeyed(element, &Keyframe::rotation)) key.rotation = pose.rotation;
  if (isKeyed(element, &Keyframe::scale)) key.scale = pose.scale;
  if (isKeyed(element, &Keyframe::color)) key.color = pose.color;
  const auto next = std::ranges::upper_bound(keys, time, {}, &Keyframe::time);
  key.ease = next == keys.begin() ? Ease::kSmooth : std::prev(next)->ease;
  return *keys.insert(next, key);
}

void removeKey(Element& element, double time) {
  const auto key = keyNear(element.keys, time);
  if (key == element.keys.end()) return;
  if (element.keys.size() == 1) return removeAllKeys(element, time);
  element.keys.erase(key);
}

void removeAllKeys(Element& element, double time) {
  setRestingPose(element, keyedPose(element, time));
  element.keys.clear();
}

void fitKeysInLoop(Scene& scene) {
  double last = 0;
  forEachElement(scene, [&](const Path&, const Element& element) {
    if (!element.keys.empty()) last = std::max(last, element.keys.back().time);
    return true;
  });
  const double factor = scene.duration.value_or(last) / last;
  if (factor < 1) scaleTimes(scene.elements, factor);
}

std::pair<double, double> roomFor(const Element& element, double time) {
  const std::vector<Keyframe>& keys = element.keys;
  const auto key = keyNear(keys, time);
  if (key == keys.end()) return {-HUGE_VAL, HUGE_VAL};
  return {key == keys.begin() ? -HUGE_VAL : std::min(std::prev(key)->time + kLeastGap, time),
          key + 1 == keys.end() ? HUGE_VAL : std::max(std::next(key)->time - kLeastGap, time)};
}

void retimeKey(Element& element, double from, double to) {
  if (const auto key = keyNear(element.keys, from); key != element.keys.end()) key->time = to;
}

void setPose(Element& element, double time, const Pose& pose) {
  if (element.keys.empty()) return setRestingPose(element, pose);
  const Pose before = keyedPose(element, time);
  setKeyed(element, time, &Keyframe::position, before.position, pose.position);
  setKeyed(element, time, &Keyframe::rotation, before.rotation, pose.rotation);
  setKeyed(element, time, &Keyframe::scale, before.scale, pose.scale);
  // Colouring a thing is seldom meant as an animation, so a colour is keyed only once a key has
  // one.
  if (isKeyed(element, &Keyframe::color) && pose.color) {
    setKeyed(element, time, &Keyframe::color, before.color.value_or(Color{}), *pose.color);
  } else {
    element.color = pose.color;
  }
}

}  // namespace metamarch::viewer
