// Moving, turning and scaling elements. Each map is a similarity, in the frame of the element's
// parent.
#pragma once

#include "app/viewer/model/tree.hpp"

namespace metamarch::viewer {

/// Without the noise in its last digits.
Quaternion toQuaternion(const glm::dquat& rotation);

/// Multiplies a shape's own lengths, so that its fields go on showing real sizes.
void resize(Element& shape, double factor);

/// Moves an element at all times, with its keys.
void shift(Element& element, const glm::dvec3& by);

/// Changes where the element is at one time, as a drag does.
void transformPose(Element& element, double time, const glm::dmat4& map);

/// The element for a list in another frame, with its keys, so that it looks the same there. Where
/// that frame has other mirror planes or another axis to repeat about, each copy becomes an
/// element.
std::vector<Element> carried(const Element& element, const glm::dmat4& map);

}  // namespace metamarch::viewer
