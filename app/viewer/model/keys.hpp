// Editing an element that may have keyframes. Once it has any, a change of pose goes into a key at
// the time on show, as with "auto key" in animation programs.
#pragma once

#include "app/viewer/model/tree.hpp"

namespace metamarch::viewer {

/// Null if there is none at this time.
const Keyframe* keyAt(const Element& element, double time);

/// The key at this time. A new one holds the pose that the element has then.
Keyframe& ensureKey(Element& element, double time);

/// With its last key gone, the element stays as it is at that time.
void removeKey(Element& element, double time);
void removeAllKeys(Element& element, double time);

/// Speeds up all the keys, if some lie past the end of the loop.
void fitKeysInLoop(Scene& scene);

/// The times between which the key at `time` can move without meeting another.
std::pair<double, double> roomFor(const Element& element, double time);
void retimeKey(Element& element, double from, double to);

/// Makes keyedPose(element, time) this pose, and leaves the other keys' moments as they are.
void setPose(Element& element, double time, const Pose& pose);

}  // namespace metamarch::viewer
