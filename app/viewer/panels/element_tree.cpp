// The scene's elements as a list with groups in it, to select in and to reorder by dragging.
#include <algorithm>
#include <utility>

#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/model/arranging.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr float kIndent = 14;
constexpr float kMarkWidth = 20;

/// The rows on show. A row holds no path, so that a very long list stays cheap.
class TreeRows {
 public:
  explicit TreeRows(const Document& document) {
    std::vector<int> parents;
    forEachElement(document.content.scene, [&](const Path& path, const Element& element) {
      parents.resize(path.size() - 1);
      rows_.push_back({parents.empty() ? -1 : parents.back(), path.back()});
      if (isWithin(document.selection.active(), path)) active_ = size() - 1;
      parents.push_back(size() - 1);
      has_groups_ |= element.shape == ShapeKind::kGroup;
      return !document.folded.contains(path);
    });
  }

  int size() const { return rows_.size(); }
  bool hasGroups() const { return has_groups_; }
  /// That of the active element, or of the folded group that holds it, or -1.
  int active() const { return active_; }
  Path pathOf(int row) const {
    return row < 0 ? Path() : childOf(pathOf(rows_[row].parent), rows_[row].index);
  }

 private:
  struct Row {
    int parent;
    int index;
  };

  std::vector<Row> rows_;
  int active_ = -1;
  bool has_groups_ = false;
};

void drawMark(const Element& element, ImVec2 corner, double time) {
  const auto icon = [&](const char* glyph, ImU32 tint) {
    ui::drawText({corner.x, corner.y + px(4)}, tint, glyph);
  };
  const std::optional<Color> color = keyedPose(element, time).color;
  if (element.op == Operation::kIntersect) return icon(ui::icon::kIntersect, ui::color::kError);
  if (cuts(element)) return icon(ui::icon::kCarve, ui::color::kError);
  const Color fill = color.value_or(Color{});
  if (element.op == Operation::kPaint)
    return icon(ui::icon::kPaint, IM_COL32(std::max<int>(fill.r, 80), std::max<int>(fill.g, 80),
                                           std::max<int>(fill.b, 80), 255));
  if (element.shape == ShapeKind::kGroup) return icon(ui::icon::kFolder, ui::color::kMuted);
  ui::drawSwatch({corner.x + px(8), corner.y + ImGui::GetFrameHeight() / 2}, px(6), fill);
}

void drawFoldArrow(ImVec2 centre, bool folded) {
  const float size = px(4);
  const auto at = [&](float along, float across) {
    return folded ? ImVec2(centre.x + along * size, centre.y + across * size)
                  : ImVec2(centre.x - across * size, centre.y + along * size);
  };
  ImGui::GetWindowDrawList()->AddTriangleFilled(at(0.8F, 0), at(-0.6F, 1), at(-0.6F, -1),
                                                ui::color::kMuted);
}

/// Ctrl adds or removes one row, and Shift adds all from the active one.
void selectRow(Document& document, const TreeRows& rows, int row) {
  const int from = rows.active();
  if (ImGui::GetIO().KeyShift && from >= 0) {
    const int step = row < from ? -1 : 1;
    for (int i = from; i != row + step; i += step) document.selection.add(rows.pathOf(i));
  } else if (ImGui::GetIO().KeyCtrl) {
    document.selection.toggle(rows.pathOf(row));
  } else {
    document.selection = Selection(rows.pathOf(row));
  }
}

/// `dragging` becomes true once the row is pulled away.
void drawTreeRow(Studio& studio, const TreeRows& rows, int row, bool& dragging) {
  Document& document = studio.document;
  const Path path = rows.pathOf(row);
  const std::string id = textOf(path);
  Element& element = *find(document.content.scene, path);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = ImGui::GetFrameHeight();
  const float indent = px(kIndent) * std::min<int>(path.size() - !rows.hasGroups(), 10);
  const bool pressed =
      ui::listRow(row, nameOf(element, path), document.selection.contains(path),
                  indent + px(kMarkWidth), ImGui::GetContentRegionAvail().x - height - px(2),
                  element.hidden ? ui::color::kMuted : ui::color::kText);
  ui::reportWidget("element/" + id);
  drawMark(element, {corner.x + indent + px(6), corner.y}, document.now());
  const bool group = element.shape == ShapeKind::kGroup;
  const ImVec2 arrow(corner.x + indent - px(3), corner.y + height / 2);
  if (group) {
    drawFoldArrow(arrow, document.folded.contains(path));
    ui::reportArea("fold/" + id, arrow, arrow);
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(5)) &&
      !std::exchange(dragging, true)) {
    if (!document.selection.contains(path)) document.selection = Selection(path);
  } else if (pressed && !dragging && group && ImGui::GetIO().MousePos.x < arrow.x + px(8)) {
    if (document.folded.erase(path) == 0) document.folded.insert(path);
  } else if (pressed && !dragging) {
    selectRow(document, rows, row);
    studio.playing = false;
  }

  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_Text, element.hidden ? ui::color::kWarning : ui::color::kMuted);
  element.hidden ^= ui::iconButton(element.hidden ? ui::icon::kHidden : ui::icon::kVisible,
                                   ("hide/" + id).c_str(), "Hide or show");
  ImGui::PopStyleColor();
}

/// Marks where the dragged rows would go, and returns the place: between two rows, or at the end of
/// a group when the mouse is on the middle of its row. `top` is where the first row is.
Path markDrop(const Document& document, const TreeRows& rows, ImVec2 top) {
  const float height = ImGui::GetFrameHeight();
  const float at = std::max((ImGui::GetIO().MousePos.y - top.y) / height, 0.0F);
  const int row = std::min<int>(at, rows.size() - 1);
  const float right = top.x + ImGui::GetContentRegionAvail().x;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  Path place = rows.pathOf(row);
  const Element& element = *find(document.content.scene, place);
  const bool group = element.shape == ShapeKind::kGroup;
  if (group && std::abs(at - row - 0.5F) < 0.25F) {
    list.AddRect({top.x, top.y + row * height}, {right, top.y + (row + 1) * height},
                 ui::color::kWarning, px(5), 0, px(2));
    return childOf(place, element.elements.size());
  }
  const bool after = at - row > 0.5F;
  if (at >= rows.size()) {
    place = {static_cast<int>(document.content.scene.elements.size())};
  } else if (after && !element.elements.empty() && !document.folded.contains(place)) {
    place.push_back(0);
  } else {
    place.back() += after;
  }
  const float y = top.y + (row + after) * height;
  list.AddRectFilled({top.x + px(kIndent) * (place.size() - 1) + px(4), y - px(1)},
                     {right, y + px(1)}, ui::color::kWarning);
  return place;
}

void followDrag(Studio& studio, const TreeRows& rows, ImVec2 top, bool& dragging) {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  dragging = ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (rows.size() == 0 || mouse.x < corner.x || mouse.x > corner.x + size.x) return;
  // Past either end, the list scrolls as the mouse moves.
  ImGui::SetScrollY(ImGui::GetScrollY() +
                    (mouse.y - std::clamp(mouse.y, corner.y, corner.y + size.y)) / 2);
  const Path place = markDrop(studio.document, rows, top);
  if (!dragging) studio.later([place](Studio& s) { moveSelection(s.document, place); });
}

/// Scrolls to the selection when that changes, as it does by a click in the view.
void followSelection(int row) {
  int& followed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("followed"), -1);
  if (std::exchange(followed, row) == row || row < 0) return;
  const float top = row * ImGui::GetFrameHeight();
  const float least = top + ImGui::GetFrameHeight() - ImGui::GetWindowHeight();
  ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), least), top));
}

}  // namespace

void drawElementTree(Studio& studio, float height) {
  const TreeRows rows(studio.document);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::color::kBar);
  ImGui::BeginChild("elements", {0, height});
  ImGui::PopStyleColor();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  followSelection(rows.active());
  const ImVec2 top = ImGui::GetCursorScreenPos();
  bool dragging = ImGui::GetStateStorage()->GetBool(ImGui::GetID("dragging"));
  ImGuiListClipper clipper;
  clipper.Begin(rows.size(), ImGui::GetFrameHeight());
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      drawTreeRow(studio, rows, i, dragging);
  }
  if (dragging) followDrag(studio, rows, top, dragging);
  ImGui::GetStateStorage()->SetBool(ImGui::GetID("dragging"), dragging);
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

}  // namespace metamarch::viewer
