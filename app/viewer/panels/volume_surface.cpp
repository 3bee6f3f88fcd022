#include <algorithm>
#include <array>
#include <numeric>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/panels/panels.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

/// Bars on a logarithmic scale, since a scan is mostly background. Dragging in it sets the level.
void drawHistogram(const Histogram& histogram, double& level, Inside inside) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, px(84));
  const float bottom = corner.y + size.y;
  const double range = histogram.max - histogram.min;
  ImGui::InvisibleButton("histogram", size);
  ui::reportWidget("Histogram");
  ui::tooltip("How many samples have each value. Drag to set the level; the solid side is blue.");
  if (ImGui::IsItemActive()) {
    const float share = std::clamp((ImGui::GetIO().MousePos.x - corner.x) / size.x, 0.0F, 1.0F);
    level = tidy(histogram.min + share * range, range / 1000);
  }
  const bool both = inside == Inside::kBoth;
  if (both) level = std::abs(level);
  const double tallest = std::log1p(std::ranges::max(histogram.counts));
  const float width = size.x / histogram.counts.size();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, bottom}, ui::color::kBar, px(5));
  for (std::size_t i = 0; i < histogram.counts.size(); ++i) {
    const float left = corner.x + i * width;
    const double value = histogram.min + range * (i + 0.5) / histogram.counts.size();
    const bool solid =
        inside == Inside::kBelow ? value <= level : (both ? std::abs(value) : value) >= level;
    const float height = (size.y - px(8)) * std::log1p(histogram.counts[i]) / tallest;
    list.AddRectFilled({left, bottom - height}, {left + width, bottom},
                       solid ? ui::color::kAccentFill : ui::color::kHovered);
  }
  const auto mark = [&](double value) {
    const float x = corner.x + size.x * std::clamp((value - histogram.min) / range, 0.0, 1.0);
    list.AddLine({x, corner.y}, {x, bottom}, ui::color::kText, px(2));
    list.AddCircleFilled({x, corner.y + px(4)}, px(4), ui::color::kText);
  };
  mark(level);
  if (both) mark(-level);
}

/// Both is offered only where there are values of both signs.
void drawSolidSide(Content& content, const DataSet::Frame& frame) {
  constexpr std::array kSides{"Above", "Below", "Both"};
  const Inside before = content.inside;
  const bool both_signs =
      before == Inside::kBoth || (frame.histogram.min < 0 && frame.histogram.max > 0);
  ui::fieldLabel("Solid");
  if (!ui::segmentedEnum("Solid", std::span(kSides).first(both_signs ? 3 : 2), content.inside,
                         "Which side of the level is inside. Below suits distance fields. Both "
                         "takes the values beyond it on each side of zero, as for an orbital.")) {
    return;
  }
  content.parts = {};
  double& level = *content.level;
  if (before == Inside::kBoth && content.inside == Inside::kBelow) level = -level;
  // At zero the two parts would fill the box.
  if (content.inside == Inside::kBoth)
    level = level != 0 ? std::abs(level) : roundToDigits(frame.histogram.max / 4, 2);
}

/// CT puts air at -1000 and water at 0, so a scan of a body has a good share of its samples at
/// each.
bool isHounsfield(const Histogram& histogram) {
  const double width =
      (histogram.max - histogram.min) / static_cast<double>(histogram.counts.size());
  double all = 0;
  double air = 0;
  double tissue = 0;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const double value = histogram.min + width * (static_cast<double>(bin) + 0.5);
    const auto count = static_cast<double>(histogram.counts[bin]);
    all += count;
    if (std::abs(value + 950) < 150) air += count;
    if (std::abs(value) < 150) tissue += count;
  }
  return histogram.min > -3200 && histogram.max > 300 && air > 0.02 * all && tissue > 0.02 * all &&
         air + tissue > 0.35 * all;
}

void drawTissues(Content& content) {
  // Half way from air to fat, and above any soft tissue but below spongy bone's walls.
  constexpr std::array kLevels{-500.0, 300.0};
  int chosen = std::ranges::find(kLevels, content.level) - kLevels.begin();
  ui::fieldLabel("CT");
  if (!ui::segmented("CT", std::array{"Skin", "Bone"}, chosen,
                     "The usual levels, in Hounsfield units."))
    return;
  content.level = kLevels[chosen];
  content.inside = Inside::kAbove;
}

void drawLevel(Content& content, const DataSet::Frame& frame) {
  const Histogram& histogram = frame.histogram;
  if (histogram.counts.empty() || histogram.max <= histogram.min)
    return ui::note("Every sample has the same value.");
  double level = content.level.value_or(histogram.min);
  drawHistogram(histogram, level, content.inside);
  const double range = histogram.max - histogram.min;
  ui::number("Level", level, {-HUGE_VAL, HUGE_VAL, range / 500},
             "The values run from " + showNumber(histogram.min) + " to " +
                 showNumber(histogram.max) + ". Drag, or click and type.");
  // A drag or a typed number may pass through 0, where both sides have no surface of their own.
  if (level != 0 || content.inside != Inside::kBoth) content.level = level;
  ui::reportNumber("level", level);
  if (isHounsfield(histogram)) drawTissues(content);
  drawSolidSide(content, frame);
}

/// The histogram counts only the finite samples.
bool hasUnknowns(const DataSet::Frame& frame) {
  const auto [x, y, z] = std::get<Volume>(*frame.whole).dims;
  const std::vector<std::uint64_t>& counts = frame.histogram.counts;
  return std::reduce(counts.begin(), counts.end()) < std::uint64_t{1} * x * y * z;
}

}  // namespace

void drawVolumeSurface(Studio& studio) {
  const DataSet& data = *studio.document.data();
  Content& content = studio.document.content;
  ui::section("Surface");
  int chosen = content.by_labels ? 0 : 1;
  if (data.hasLabels() && ui::segmented("Surface", std::array{"Labels", "Level"}, chosen,
                                        "A part for each label, or one surface at a level.")) {
    studio.later([on = chosen == 0](Studio& s) { s.document.useLabels(on); });
  }
  if (!content.by_labels) drawLevel(content, data.frame());
  bool skip = content.unknown == Unknown::kSkip;
  if ((skip || (!content.by_labels && hasUnknowns(data.frame()))) &&
      ui::checkbox(
          "Skip unknown samples", skip,
          "Leaves the surface open where it meets NaN, which otherwise counts as outside.")) {
    content.unknown = skip ? Unknown::kSkip : Unknown::kOutside;
  }
}

}  // namespace metamarch::viewer
