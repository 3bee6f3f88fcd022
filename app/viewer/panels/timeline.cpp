#include <algorithm>
#include <array>
#include <cstdio>

#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

/// A scene's motion has no end, so the track shows it a page of this many seconds at a time.
constexpr double kPageSeconds = 20;

/// Returns whether it is held, and then `share` is where.
bool drawTrack(double& share, float width, int ticks) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float radius = px(6);
  const float length = width - 2 * radius;
  ImGui::InvisibleButton("track", {width, ImGui::GetFrameHeight()});
  ui::reportWidget("Timeline");
  ui::tooltip("Drag to scrub.");
  const bool held = ImGui::IsItemActive();
  if (held)
    share = std::clamp((ImGui::GetIO().MousePos.x - corner.x - radius) / length, 0.0F, 1.0F);
  const auto at = [&](double part) {
    return ImVec2(corner.x + radius + length * part, corner.y + ImGui::GetFrameHeight() / 2);
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int tick = 0; tick <= ticks && ticks * px(5) < length; ++tick) {
    const ImVec2 point = at(1.0 * tick / ticks);
    list.AddRectFilled({std::floor(point.x), point.y + px(7)},
                       {std::floor(point.x) + px(1), point.y + px(10)}, ui::color::kHovered);
  }
  list.AddLine(at(0), at(1), ui::color::kHovered, px(4));
  list.AddLine(at(0), at(share), ImGui::GetColorU32(ui::color::kAccentFill), px(4));
  list.AddCircleFilled(at(share), radius, ImGui::GetColorU32(ImGuiCol_Text));
  return held;
}

void scrub(Studio& studio, float width) {
  Document& document = studio.document;
  if (const double last = document.frames() - 1; last > 0) {
    double share = document.frameIndex() / last;
    if (!drawTrack(share, width, last)) return;
    document.time = std::round(share * last) / document.fps;
  } else {
    const double page = std::floor(document.time / kPageSeconds);
    double share = document.time / kPageSeconds - page;
    if (!drawTrack(share, width, kPageSeconds)) return;
    document.time =
        page * kPageSeconds + std::min(tidy(share * kPageSeconds, 0.01), kPageSeconds - 0.01);
  }
  studio.playing = false;
}

}  // namespace

void drawTimeline(Studio& studio) {
  Document& document = studio.document;
  actionButton(studio, "Rewind", ui::icon::kRewind);
  ImGui::SameLine(0, px(2));
  actionButton(studio, "Play or pause", studio.playing ? ui::icon::kPause : ui::icon::kPlay,
               document.moves());
  ImGui::SameLine();
  const ui::DisabledIf disabled(!document.moves());
  scrub(studio, std::max(ImGui::GetContentRegionAvail().x - px(176), px(40)));
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  const float speed_left = ImGui::GetCursorPosX() + px(70);
  if (document.frames() > 1) {
    ImGui::Text("%zu / %zu", document.frameIndex(), document.frames() - 1);
  } else {
    ImGui::Text("%.2f s", document.time);
  }
  ImGui::SameLine(speed_left);
  ui::slider("##Speed", studio.speed,
             {.min = 0.05, .max = 8, .unit = "× speed", .logarithmic = true},
             "How fast time runs.");
}

}  // namespace metamarch::viewer
