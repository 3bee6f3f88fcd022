// The fields of the selection. With several elements, those that they share change them all.
#include <algorithm>
#include <array>

#include "app/ui/fields.hpp"
#include "app/viewer/model/arranging.hpp"
#include "app/viewer/model/keys.hpp"
#include "app/viewer/model/placing.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

constexpr std::array<Color, 7> kSwatches{{{240, 240, 240},
                                          {24, 24, 28},
                                          kFirstPaint,
                                          {255, 138, 28},
                                          {255, 210, 46},
                                          {47, 209, 88},
                                          {31, 123, 255}}};

void drawEffect(Document& document, const Element& active) {
  const auto apply = [&](int op) { setEffectOfSelection(document, static_cast<Operation>(op)); };
  if (document.content.scene.kind == SceneKind::kMetaballs) {
    if (active.shape == ShapeKind::kGroup) return;
    int carves = cuts(active);
    ui::fieldLabel("Effect");
    if (ui::segmented("Effect", std::array{"Solid", "Carve"}, carves,
                      "A carving element eats into the others."))
      apply(carves);
    return;
  }
  if (int op = static_cast<int>(active.op);
      ui::segmented("Effect", std::array{"Add", "Subtract", "Intersect", "Paint"}, op,
                    "What it does to the solids above it in its list. Intersect keeps only what "
                    "lies within it.")) {
    apply(op);
  }
  if (double blend = active.blend;
      ui::number("Blend", blend, sizesIn(document, true),
                 "How far it melts into the others, or its paint fades. 0 is crisp.")) {
    document.editSelected([blend](Element& element) { element.blend = blend; });
  }
}

void drawColor(Document& document, const Element& active) {
  if (active.shape == ShapeKind::kMetaball && cuts(active)) return;
  const double time = document.now();
  Color color = keyedPose(active, time).color.value_or(Color{});
  if (!ui::colorField("Colour", color, kSwatches,
                      cuts(active) ? "For the faces that it cuts." : ""))
    return;
  // A group's colour is for members that have none, so those that it builds with give theirs up.
  const auto paint = [&](Element& element, const auto& self, bool outermost) -> void {
    Pose pose = keyedPose(element, time);
    pose.color = outermost ? std::optional(color) : std::nullopt;
    setPose(element, time, pose);
    for (Element& member : element.elements) {
      if (member.op == Operation::kAdd) self(member, self, false);
    }
  };
  document.editSelected([&](Element& element) { paint(element, paint, true); });
}

/// Three angles can name one rotation in several ways, so those being edited are remembered.
void drawRotation(Quaternion& rotation) {
  const auto quaternion = [](const Vec3& degrees) {
    return glm::dquat(glm::radians(toGlm(degrees)));
  };
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const auto key = [](int axis) { return ImGui::GetID("angle") + axis; };
  Vec3 degrees = toVec3(
      tidy(glm::dvec3(storage.GetFloat(key(0)), storage.GetFloat(key(1)), storage.GetFloat(key(2))),
           1e-4));
  if (std::abs(glm::dot(quaternion(degrees), toGlm(rotation))) < 1 - 1e-12)
    degrees = toVec3(tidy(glm::degrees(glm::eulerAngles(toGlm(rotation))), 1e-4));
  if (ui::vector("Rotation", degrees, {-360, 360, 0.5, "°"}, "Degrees about x, then y, then z."))
    rotation = toQuaternion(quaternion(degrees));
  for (int axis = 0; axis < 3; ++axis) storage.SetFloat(key(axis), degrees[axis]);
}

/// A solid has real sizes, and needs a scale only to grow with time.
void drawScale(const Element& element, Vec3& scale) {
  const ui::Range range{.min = 0.001, .max = 1000, .per_pixel = 0.005};
  if (element.shape == ShapeKind::kMetaball) {
    ui::vector("Scale", scale, range, "Squashes or stretches it, as for an ellipsoid.");
    return;
  }
  // It must not vanish at the 1 of 1.25.
  bool& shown = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("has scale"));
  shown = element.shape == ShapeKind::kGroup || !element.keys.empty() || scale[0] != 1 ||
          (shown && ImGui::IsAnyItemActive());
  if (shown) {
    if (ui::number("Scale", scale[0], range, "Multiplies all its sizes.")) scale.fill(scale[0]);
  }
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

void drawRepeat(const Document& document, Repeat& repeat) {
  bool repeats = repeat != Repeat{};
  if (ui::checkbox("Repeat", repeats, "Copies it in a ring, a row or a spiral."))
    repeat = repeats ? Repeat{.count = 6, .turn = 60} : Repeat{};
  if (!repeats) return;
  // A full ring stays one.
  const bool ring = repeat.offset == Vec3{} && std::abs(repeat.count * repeat.turn - 360) < 1e-6;
  if (ui::wholeNumber("Count", repeat.count, 2, kMaxRepeats, "With the original.") && ring)
    repeat.turn = 360.0 / repeat.count;
  ui::number("Turn", repeat.turn, {-360, 360, 0.5, "°"},
             "From each copy to the next, about the y axis of the scene or its group.");
  ui::vector("Offset", repeat.offset, lengthsIn(document), "From each copy to the next.");
}

void drawMotion(Studio& studio, Motion& motion) {
  const Document& document = studio.document;
  bool swings = motion != Motion{};
  if (ui::checkbox("Motion", swings, "Swings it to and fro about its position.")) {
    // In a loop it must end where it began.
    const double rate = 1 / document.content.scene.duration.value_or(4);
    motion = swings ? Motion{{0, roundToDigits(radiusOf(document.selectionBox()), 2), 0},
                             {rate, rate, rate},
                             {}}
                    : Motion{};
    studio.playing |= swings;
  }
  if (!swings) return;
  ui::vector("Swing", motion.amplitude, lengthsIn(document),
             "How far it goes to each side, on each axis.");
  ui::vector("Rate", motion.frequency, {.per_pixel = 0.002}, "Swings a second, on each axis.");
  ui::vector("Phase", motion.phase, {.per_pixel = 0.02},
             "Where in its swing it starts, in radians.");
}

void drawKeys(Element& element, double time) {
  if (element.keys.empty()) return;
  const auto next = std::ranges::upper_bound(element.keys, time + 1e-6, {}, &Keyframe::time);
  if (next != element.keys.begin() && next != element.keys.end()) {
    ui::note("Easing towards the next key");
    ui::segmentedEnum(
        "Ease", std::array{"Linear", "Smooth", "In", "Out"}, std::prev(next)->ease,
        "In starts slowly and speeds up, as a fall does. Out slows to a stop. Smooth does both.");
  }
  if (std::ranges::any_of(element.keys,
                          [](const Keyframe& key) { return key.rotation.has_value(); }))
    ui::note("It turns the shorter way, so a full spin needs a key for each third.");
  if (ui::button("Remove its keys", "It stays as it is now.", ui::shareOfLine(1)))
    return removeAllKeys(element, time);
  bool keyed =
      std::ranges::any_of(element.keys, [](const Keyframe& key) { return key.color.has_value(); });
  if (!ui::checkbox("Colour changes with the keys", keyed,
                    "Each key then has a colour of its own."))
    return;
  element.color = keyedPose(element, time).color.value_or(Color{});
  for (Keyframe& key : element.keys) key.color = keyed ? element.color : std::nullopt;
}

/// A value that is typed and then taken back must not leave the key that it made.
void editPose(const Document& document, Element& element, const Pose& pose) {
  const double time = document.now();
  const glm::dmat4 before = ownFrame(element, time);
  setPose(element, time, pose);
  const Element* settled = find(document.history().current().scene, document.selection.active());
  if (settled == nullptr || ownFrame(element, time) == before) return;
  const glm::dmat4 left =
      glm::inverse(ownFrame(*settled, time)) * ownFrame(element, time) - glm::dmat4(1);
  const double turned = glm::length(left[0]) + glm::length(left[1]) + glm::length(left[2]);
  if (turned < 1e-5 && pose.position == keyedPose(*settled, time).position)
    element.keys = settled->keys;
}

void drawElement(Studio& studio, Element& element) {
  Document& document = studio.document;
  const bool solid = document.content.scene.kind == SceneKind::kSolids;
  ui::textField("Name", element.name, nameOf(element, document.selection.active()));
  drawEffect(document, element);
  drawColor(document, element);
  Pose pose = keyedPose(element, document.now());
  ui::vector("Position", pose.position, lengthsIn(document),
             "Drag a number, or click it and type a number or a sum.");
  drawRotation(pose.rotation);
  drawScale(element, pose.scale);
  editPose(document, element, pose);
  drawShapeFields(document, element);
  drawKeys(element, document.now());
  if (solid)
    ui::number("Shell", element.shell, sizesIn(document, true),
               "Hollows it, and leaves a wall this thick. 0 leaves it solid.");
  drawMirror(element);
  if (solid) drawRepeat(document, element.repeat);
  drawMotion(studio, element.motion);
}

}  // namespace

void drawInspector(Studio& studio) {
  Document& document = studio.document;
  Element& active = *document.active();
  // Text being typed must not go to the next selection.
  ImGui::PushID(textOf(document.selection.active()).c_str());
  if (document.selection.size() == 1) {
    drawElement(studio, active);
  } else {
    ui::text(showCount(document.selection.size()) + " selected", ui::color::kMuted);
    drawEffect(document, active);
    drawColor(document, active);
  }
  ImGui::PopID();
}

}  // namespace metamarch::viewer
