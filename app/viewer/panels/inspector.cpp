#include <algorithm>
#include <array>

#include "app/ui/fields.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

constexpr std::array<Color, 7> kSwatches{{{240, 240, 240},
                                          {24, 24, 28},
                                          {255, 59, 48},
                                          {255, 138, 28},
                                          {255, 210, 46},
                                          {47, 209, 88},
                                          {31, 123, 255}}};

/// For lengths in a scene of this size.
ui::Range lengths(const Document& document, double min = ui::Range().min) {
  const double size = radiusOf(document.subject());
  return {.min = min, .per_pixel = size / 300};
}

/// Three angles can name one rotation in several ways, so those being edited are remembered.
void drawRotation(Element& element) {
  const auto quaternion = [](const Vec3& degrees) {
    return glm::dquat(glm::radians(toGlm(degrees)));
  };
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const auto key = [](int axis) { return ImGui::GetID("angle") + axis; };
  Vec3 degrees{storage.GetFloat(key(0)), storage.GetFloat(key(1)), storage.GetFloat(key(2))};
  if (std::abs(glm::dot(quaternion(degrees), rotationOf(element))) < 1 - 1e-9) {
    degrees = toVec3(tidy(glm::degrees(glm::eulerAngles(rotationOf(element))), 1e-3));
  }
  if (ui::vector("Rotation", degrees, {-360, 360, 0.5, "°"}, "Degrees about x, then y, then z."))
    setRotation(element, quaternion(degrees));
  for (int axis = 0; axis < 3; ++axis) storage.SetFloat(key(axis), degrees[axis]);
}

void drawMirror(Element& element) {
  ui::fieldLabel("Mirror");
  const float width = (ImGui::GetContentRegionAvail().x - 2 * ui::px(2)) / 3;
  constexpr std::array kAxes{"X", "Y", "Z"};
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine(0, ui::px(2));
    element.mirror[axis] ^= ui::button(
        kAxes[axis], "Repeats it on the other side of the centre, as for a pair of eyes.",
        std::floor(width), element.mirror[axis] ? ui::Emphasis::kPrimary : ui::Emphasis::kNormal);
  }
}

void drawMotion(Studio& studio, Element& element) {
  Motion& motion = element.motion;
  bool swings = motion != Motion{};
  if (ui::checkbox("Motion", swings, "Swings it to and fro about its position.")) {
    motion = swings
                 ? Motion{{0, tidy(element.radius, element.radius / 10), 0}, {0.25, 0.25, 0.25}, {}}
                 : Motion{};
    studio.playing |= swings;
  }
  if (!swings) return;
  ui::vector("Swing", motion.amplitude, lengths(studio.document),
             "How far it goes to each side, on each axis.");
  ui::vector("Rate", motion.frequency, {.per_pixel = 0.002}, "Swings a second, on each axis.");
  ui::vector("Phase", motion.phase, {.per_pixel = 0.02},
             "Where in its swing it starts, in radians.");
}

void drawElement(Studio& studio, Element& element) {
  const Document& document = studio.document;
  ui::textField("Name", element.name, nameOf(document.content.scene, document.selected));
  int carves = element.strength < 0;
  ui::fieldLabel("Effect");
  if (ui::segmented("Effect", std::array{"Solid", "Carve"}, carves,
                    "A carving element eats into the others."))
    element.strength *= -1;
  if (Color color = element.color.value_or(Color{});
      carves == 0 && ui::colorField("Colour", color, kSwatches, {}))
    element.color = color;

  ui::vector("Position", element.position, lengths(document),
             "Drag a number, or click it and type.");
  drawRotation(element);
  ui::Range radius = lengths(document, 1e-3 * radiusOf(document.subject()));
  ui::number("Radius", element.radius, radius,
             "How far its influence reaches. The surface lies well within that.");
  if (double strength = std::abs(element.strength);
      ui::slider("Strength", strength, {.min = 0.05, .max = 100, .logarithmic = true},
                 "A stronger element is larger and crisper, and keeps its own colour better.")) {
    element.strength = std::copysign(strength, element.strength);
  }
  ui::vector("Extent", element.extent, lengths(document, 0),
             "Draws it out: on one axis into a capsule, on two a slab, on three a box.");
  ui::vector("Scale", element.scale, {.min = 0.01, .max = 1000, .per_pixel = 0.005},
             "Squashes or stretches it, as for an ellipsoid.");
  drawMirror(element);
  drawMotion(studio, element);
}

void drawScene(Document& document) {
  Scene& scene = document.content.scene;
  ui::note("Click the surface or a row to edit an element. Ctrl+N starts a scene of your own.");
  ui::section("Scene");
  ui::fieldLabel("Falloff");
  ui::segmentedEnum("Falloff", std::array{"Cubic", "1 / d²"}, scene.falloff,
                    "A cubic element reaches only as far as its radius, which suits sculpting. An "
                    "inverse-square one pulls on all the others.");
  drawBounds(document, scene.bounds);
}

}  // namespace

void drawBounds(const Document& document, std::optional<Box>& bounds) {
  bool fixed = bounds.has_value();
  if (ui::checkbox(
          "Fixed bounds", fixed,
          "Cuts the surface off at a box of the world. Without this, the grid grows to fit.")) {
    const glm::dvec3 margin(0.1 * radiusOf(document.subject()));
    const Box box{toVec3(tidy(toGlm(document.subject().min) - margin, margin.x / 10)),
                  toVec3(tidy(toGlm(document.subject().max) + margin, margin.x / 10))};
    bounds = fixed ? std::optional(box) : std::nullopt;
  }
  if (!bounds) return;
  Box box = *bounds;
  ui::vector("From", box.min, lengths(document), "The box's lowest corner.");
  ui::vector("To", box.max, lengths(document), "The box's highest corner.");
  if (hasVolume(box)) bounds = box;
}

void drawInspector(Studio& studio) {
  Element* element = studio.document.selection();
  if (element == nullptr) return drawScene(studio.document);
  ImGui::PushID(studio.document.selected);  // Text being typed must not go to the next selection.
  drawElement(studio, *element);
  ImGui::PopID();
}

}  // namespace metamarch::viewer
