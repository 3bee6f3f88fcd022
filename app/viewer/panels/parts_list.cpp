#include <algorithm>
#include <cctype>

#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/panels/panels.hpp"
#include "base/text.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr std::size_t kLeastPartRows = 7;
constexpr std::size_t kPartsToSearch = 10;  ///< More than this get a field to search in.

std::string captionOf(const Segment& part) {
  if (!part.name.empty()) return part.name;
  const std::string digits = toString(part.label);
  return (digits.size() <= 10 ? "Label " : "") + digits +
         (part.layer > 0 ? ", layer " + std::to_string(part.layer) : "");
}

/// Those whose name or label holds the text, in any case.
std::vector<const LabelCount*> findParts(std::span<const LabelCount> parts,
                                         const std::string& text) {
  const auto alike = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  const auto holds = [&](const std::string& words) {
    return std::search(words.begin(), words.end(), text.begin(), text.end(), alike) != words.end();
  };
  std::vector<const LabelCount*> found;
  for (const LabelCount& part : parts) {
    if (text.empty() || holds(captionOf(part.segment)) || holds(toString(part.segment.label)))
      found.push_back(&part);
  }
  return found;
}

float iconWidth() {
  return ImGui::GetFrameHeight() + px(2);
}

bool tintedIcon(const char* icon, const std::string& name, std::string_view tip, ImU32 tint) {
  ImGui::PushStyleColor(ImGuiCol_Text, tint);
  const bool pressed = ui::iconButton(icon, name.c_str(), {});
  ImGui::PopStyleColor();
  ui::tooltip(tip);
  return pressed;
}

bool eyeButton(const std::string& name, bool shown, std::string_view tip) {
  return tintedIcon(shown ? ui::icon::kVisible : ui::icon::kHidden, name, tip,
                    shown ? ui::color::kMuted : ui::color::kWarning);
}

/// A hidden part has only a ring of it.
void drawPartColor(Color color, bool visible, ImVec2 centre) {
  if (visible) return ui::drawSwatch(centre, px(6), color);
  ImGui::GetWindowDrawList()->AddCircle(centre, px(6), IM_COL32(color.r, color.g, color.b, 255), 0,
                                        px(1));
}

void drawPartRow(Studio& studio, const LabelCount& count, int row) {
  const Segment& part = count.segment;
  PartFilter& filter = studio.document.content.parts;
  const std::string id = '/' + std::to_string(row);
  const bool visible = filter.shows(part);
  const bool alone = filter == PartFilter::only(part);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight());
  const bool pointed_at =
      ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
      ImGui::IsMouseHoveringRect(corner, {corner.x + size.x, corner.y + size.y});

  const std::string caption = captionOf(part);
  if (ui::listRow(row, caption, alone, px(20), size.x - 2 * iconWidth(),
                  visible ? ui::color::kText : ui::color::kMuted)) {
    filter = alone ? PartFilter{} : PartFilter::only(part);
  }
  ui::reportWidget("part" + id);
  ui::reportText("part" + id, caption);
  const std::string facts = count.voxels == 0 ? ""
                                              : "\nLabel " + toString(part.label) + ", " +
                                                    showCount(count.voxels) + " voxels";
  ui::tooltip(caption + facts +
              (alone ? "\nClick to show all again." : "\nClick to show it alone."));
  drawPartColor(colorOf(part), visible, {corner.x + px(14), corner.y + size.y / 2});

  ImGui::SameLine();
  if (tintedIcon(ui::icon::kExport, "export part" + id, "Export this part",
                 pointed_at || alone ? ui::color::kText : 0)) {
    studio.later([part](Studio& s) {
      s.singleOut(part);
      s.show(exportDialog());
    });
  }
  ImGui::SameLine();
  if (eyeButton("hide part" + id, visible, "Hide or show")) filter.show(part, !visible);
}

/// Its eye works on all the parts that are listed.
void drawPartsHeading(Document& document, const std::vector<const LabelCount*>& listed) {
  PartFilter& filter = document.content.parts;
  const std::size_t all = document.parts().size();
  const auto is_shown = [&](const LabelCount& part) { return filter.shows(part.segment); };
  const std::size_t shown = std::ranges::count_if(document.parts(), is_shown);
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::AlignTextToFramePadding();
  ui::text("Parts", ui::color::kText, ui::Font::kStrong);
  ImGui::SameLine();
  ui::text((shown < all ? showCount(shown) + " of " : "") + showCount(all), ui::color::kMuted);
  ImGui::SameLine(right - iconWidth());
  const bool all_shown =
      std::ranges::all_of(listed, [&](const LabelCount* part) { return is_shown(*part); });
  if (!eyeButton("All parts", all_shown,
                 all_shown ? "Hide all that are listed" : "Show all that are listed"))
    return;
  if (listed.size() == all) {
    filter = {.shows_most = !all_shown};
  } else {
    for (const LabelCount* part : listed) filter.show(part->segment, !all_shown);
  }
}

}  // namespace

void drawPartsList(Studio& studio) {
  Document& document = studio.document;
  const std::span<const LabelCount> parts = document.parts();
  if (parts.empty()) return;
  const bool searchable = parts.size() > kPartsToSearch;
  const std::vector<const LabelCount*> listed =
      findParts(parts, searchable ? document.part_search : "");
  drawPartsHeading(document, listed);
  if (searchable) ui::textField("##Find a part", document.part_search, "Find by name or label");

  // It takes what the sections below it leave, and keeps its height during a search.
  const float row = ImGui::GetFrameHeight();
  const auto room =
      static_cast<std::size_t>(std::max(ImGui::GetContentRegionAvail().y - px(300), 0.0F) / row);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::color::kBar);
  ImGui::BeginChild("parts", {0, row * std::min(parts.size(), std::max(room, kLeastPartRows))});
  ImGui::PopStyleColor();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  if (listed.empty()) {
    ImGui::SetCursorPos(ImGui::GetStyle().FramePadding);
    ui::text("No part matches.", ui::color::kMuted);
  }
  ImGuiListClipper clipper;
  clipper.Begin(listed.size(), row);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      drawPartRow(studio, *listed[i], i);
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

}  // namespace metamarch::viewer
