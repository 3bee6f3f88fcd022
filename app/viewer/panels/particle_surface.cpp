// Which surface to make of particles, its few controls, and the attribute that colours it.
#include <algorithm>
#include <array>
#include <cmath>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/panels/panels.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

void drawSurfaceChoice(Studio& studio) {
  ParticleSurface surface = studio.document.surface();
  if (ui::segmentedEnum("Surface", std::array{"Blobs", "Fluid", "Molecular"}, surface,
                        "Blobs melt together like metaballs. A fluid is smooth and has the "
                        "particles' volume. A molecular surface is what a solvent can touch.") &&
      surface != studio.document.surface()) {
    studio.show(reopeningDialog(studio.document, studio.document.optionsFor(surface)));
  }
}

void drawSurfaceSliders(Document& document) {
  const bool fluid = document.surface() == ParticleSurface::kFluid;
  ui::slider("Radius", document.content.cut.radius_scale,
             {.min = fluid ? 0.8 : 0.25, .max = fluid ? 1.5 : 4, .unit = "×", .logarithmic = true},
             fluid ? "Scales the liquid that each particle holds."
                   : "Scales every particle. Larger ones melt together more.");
  if (double passes = document.smooth;
      fluid && ui::slider("Smoothing", passes, {.min = 0, .max = 20, .whole = true},
                          "Irons out the particles' bumps. Drops and sheets keep their size.")) {
    document.smooth = static_cast<int>(std::lround(passes));
  }
  if (document.surface() == ParticleSurface::kMolecular) {
    ui::slider("Probe", document.content.probe, {.min = 0, .max = 4},
               "The solvent's radius: 1.4 Å for water. 0 shows the atoms' own spheres.");
  }
  const double usual = document.data()->usualCell();
  if (double detail = usual / document.cell.value_or(usual);
      ui::slider("Detail", detail, {.min = 0.5, .max = 4, .unit = "×", .logarithmic = true},
                 "Finer cells. Twice the detail gives four times the triangles.")) {
    document.cell = roundToDigits(usual / detail, 3);
  }
}

void drawColorChoice(Studio& studio) {
  constexpr const char* kNone = "Nothing";
  const std::vector<std::string>& names = studio.document.data()->attributes();
  std::optional<ColorScale>& scale = studio.document.content.color_scale;
  if (names.empty()) return;
  ui::fieldLabel("Colour by");
  const bool pressed = ui::listRow(-1, scale ? scale->attribute : kNone, true);
  ui::reportWidget("Colour by");
  ui::tooltip("Click to show one of the particles' arrays. It is exported too.");
  if (pressed) ImGui::OpenPopup("attributes");
  if (ImGui::BeginPopup("attributes")) {
    for (int i = -1; i < std::ssize(names); ++i) {
      const std::string name = i < 0 ? kNone : names[i];
      if (ui::listRow(i, name, i < 0 ? !scale : scale && scale->attribute == name, 0, px(220))) {
        if (i < 0) scale.reset();
        if (i >= 0)
          studio.show(reopeningDialog(studio.document, studio.document.optionsToShow(name)));
        ImGui::CloseCurrentPopup();
      }
      ui::reportWidget("attribute/" + name);
    }
    ImGui::EndPopup();
  }
  if (!scale) return;
  const ui::Range range{-1e30, 1e30, std::max(std::abs(scale->high - scale->low), 1e-6) / 200};
  ui::number("From", scale->low, range, "The value at the dark end of the scale.");
  ui::number("To", scale->high, range, "The value at the light end.");
}

}  // namespace

void drawParticleSurface(Studio& studio) {
  ui::section("Surface");
  drawSurfaceChoice(studio);
  drawSurfaceSliders(studio.document);
  drawColorChoice(studio);
}

void drawLegend(const ColorScale& scale, ImVec2 corner) {
  constexpr int kSteps = 16;
  const ui::WithFont font(ui::Font::kSmall);
  const float pad = px(10);
  const float line = ImGui::GetTextLineHeight();
  const float width = px(200);
  const ImVec2 bar(corner.x + pad, corner.y + pad + line);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 far(bar.x + width + pad, bar.y + px(14) + line + pad / 2);
  list.AddRectFilled(corner, far, ui::rgb(0x121318, 190), px(8));
  list.PushClipRect(corner, {far.x - pad, far.y}, true);
  ui::drawText({bar.x, corner.y + pad / 2}, ui::color::kText, scale.attribute);
  list.PopClipRect();
  const auto tint = [](int step) {
    const Color color = colorOnScale(1.0 * step / kSteps);
    return IM_COL32(color.r, color.g, color.b, 255);
  };
  for (int i = 0; i < kSteps; ++i) {
    list.AddRectFilledMultiColor({bar.x + width * i / kSteps, bar.y},
                                 {bar.x + width * (i + 1) / kSteps, bar.y + px(10)}, tint(i),
                                 tint(i + 1), tint(i + 1), tint(i));
  }
  std::string all = scale.attribute;
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    const std::string words = showNumber(std::lerp(scale.low, scale.high, double{share}), 4);
    ui::drawText({bar.x + share * (width - ui::sizeOfText(words).x), bar.y + px(14)},
                 ui::color::kText, words);
    all.append(" ").append(words);
  }
  ui::reportText("legend", all);
}

}  // namespace metamarch::viewer
