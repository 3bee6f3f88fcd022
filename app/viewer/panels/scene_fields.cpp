// The fields of the scene as a whole, which show while nothing is selected.
#include <algorithm>
#include <array>

#include "app/ui/fields.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

bool drawUnits(std::string& units) {
  constexpr std::array kUnits{"–", "mm", "cm", "m", "in"};
  int chosen = units.empty() ? 0 : std::ranges::find(kUnits, units) - kUnits.begin();
  ui::fieldLabel("Units");
  const bool changed = ui::segmented(
      "Units", kUnits, chosen,
      "What the numbers mean, so that exports have their real size. No number changes.", 0, false);
  units = chosen > 0 ? kUnits[chosen] : "";
  return changed;
}

void drawReference(const Document& document, std::optional<Reference>& reference) {
  if (!reference) return;
  ui::section("Reference picture");
  ui::note(reference->file.filename().string());
  ui::vector("Centre", reference->centre, lengthsIn(document),
             "Where the middle of the picture is.");
  ui::number("Height", reference->height, sizesIn(document), "The picture's height in the scene.");
  ui::number("Turn", reference->turn, {-360, 360, 0.5, "°"}, "Turns it in its own plane.");
  ui::slider("Opacity", reference->opacity, {.min = 0, .max = 1}, "How strongly it shows.");
  if (ui::button("Remove the picture", "Its file is left alone.", ui::shareOfLine(1)))
    reference.reset();
}

}  // namespace

ui::Range lengthsIn(const Document& document, double min) {
  return {.min = min,
          .per_pixel = radiusOf(document.subject()) / 300,
          .unit = document.units().empty() ? "" : ' ' + document.units()};
}

ui::Range sizesIn(const Document& document, bool may_be_zero) {
  return lengthsIn(
      document,
      may_be_zero ? 0 : std::pow(10.0, std::floor(std::log10(radiusOf(document.subject()))) - 4));
}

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
  ui::vector("From", box.min, lengthsIn(document), "The box's lowest corner.");
  ui::vector("To", box.max, lengthsIn(document), "The box's highest corner.");
  if (hasVolume(box)) bounds = box;
}

void drawSceneFields(Studio& studio) {
  Document& document = studio.document;
  Scene& scene = document.content.scene;
  ui::note(scene.kind == SceneKind::kSolids
               ? "Each solid acts on those above it in the list. Drag a row to change the order."
               : "Click the surface or a row to edit an element. File > New starts a scene of your "
                 "own.");
  ui::section("Scene");
  if (scene.kind == SceneKind::kMetaballs) {
    ui::fieldLabel("Falloff");
    ui::segmentedEnum(
        "Falloff", std::array{"Cubic", "1 / d²"}, scene.falloff,
        "A cubic element reaches only as far as its radius, which suits sculpting. An "
        "inverse-square one pulls on all the others.");
  }
  if (drawUnits(scene.units)) studio.export_choices.resize = scene.units.empty();
  if (bool loops = scene.duration.has_value();
      (loops || document.moves()) &&
      ui::checkbox("Time loops", loops, "The loop's length is on the timeline.")) {
    scene.duration = loops ? std::optional(kUsualLoop) : std::nullopt;
  }
  drawBounds(document, scene.bounds);
  drawReference(document, document.content.reference);
}

}  // namespace metamarch::viewer
