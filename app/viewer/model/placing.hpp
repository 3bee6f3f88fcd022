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

/// Changes it at all times: its keys, its swing and its row of repeats go with it.
Element mapped(Element element, glm::dmat4 map);

/// The element for a list in another frame, so that it looks the same there. Where that frame has
/// other mirror planes or another axis to repeat about, it gets a group of its own that keeps the
/// old ones.
Element carried(const Element& element, const glm::dmat4& map);
/// The same, but each of the copies then becomes an element.
std::vector<Element> carriedLoose(const Element& element, const glm::dmat4& map);

}  // namespace metamarch::viewer
