#include <algorithm>
#include <set>

#include "app/ui/fields.hpp"
#include "app/ui/icons.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/model/keys.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

/// Without a loop a scene's motion has no end, so the track shows this many seconds at a time.
constexpr double kPageSeconds = 20;
constexpr double kTimeStep = 0.01;
constexpr float kKnobRadius = 6;
constexpr float kLeastOneRow = 520;  ///< A narrower timeline puts its track on a row of its own.

/// The line that times are laid out on. Making it makes its widget.
class Track {
 public:
  Track(double start, double end, float width)
      : start_(start),
        end_(end),
        corner_(ImGui::GetCursorScreenPos()),
        length_(width - 2 * px(kKnobRadius)) {
    ImGui::InvisibleButton("track", {width, ImGui::GetFrameHeight()});
    ui::reportWidget("Timeline");
  }

  ImVec2 at(double time) const {
    return {corner_.x + px(kKnobRadius) +
                static_cast<float>(length_ * (time - start_) / (end_ - start_)),
            corner_.y + ImGui::GetFrameHeight() / 2};
  }
  bool holds(double time) const { return time >= start_ && time <= end_; }
  double timeUnderMouse() const {
    return std::lerp(
        start_, end_,
        std::clamp<double>((ImGui::GetIO().MousePos.x - at(start_).x) / length_, 0, 1));
  }

  void draw(double now, double tick) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const double ticks = (end_ - start_) / tick;
    for (int i = 0; i <= ticks + 1e-6 && ticks * px(5) < length_; ++i) {
      const ImVec2 point = at(start_ + i * tick);
      list.AddRectFilled({std::floor(point.x), point.y + px(7)},
                         {std::floor(point.x) + px(1), point.y + px(10)}, ui::color::kHovered);
    }
    list.AddLine(at(start_), at(end_), ui::color::kHovered, px(4));
    list.AddLine(at(start_), at(now), ImGui::GetColorU32(ui::color::kAccentFill), px(4));
    list.AddCircleFilled(at(now), px(kKnobRadius), ImGui::GetColorU32(ImGuiCol_Text));
  }

 private:
  double start_;
  double end_;
  ImVec2 corner_;
  float length_;
};

void drawDiamond(ImVec2 centre, float radius, ImU32 fill, ImU32 rim) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(centre, radius + px(3) / 2, rim, 4);
  list.AddCircleFilled(centre, radius, fill, 4);
}

std::set<double> selectedKeyTimes(const Document& document) {
  std::set<double> times;
  for (const Path& path : document.selection.roots()) {
    for (const Keyframe& key : find(document.content.scene, path)->keys) times.insert(key.time);
  }
  return times;
}

/// Moves the selection's keys from the time on show, as far towards `time` as their neighbours
/// allow.
void dragKeys(Document& document, double time) {
  document.editSelected([&](const Element& element) {
    const auto [least, most] = roomFor(element, document.time);
    time = std::clamp(time, least, most);
  });
  document.editSelected([&](Element& element) { retimeKey(element, document.time, time); });
  document.time = time;
}

void scrubFrames(Studio& studio, float width) {
  Document& document = studio.document;
  const Track track(0, document.frames() - 1, width);
  ui::tooltip("Drag to scrub.");
  if (ImGui::IsItemActive()) {
    document.time = std::round(track.timeUnderMouse()) / document.fps;
    studio.playing = false;
  }
  track.draw(document.frameIndex(), 1);
}

/// Pressing on a key goes to it, and dragging then takes it along.
void scrubScene(Studio& studio, float width) {
  Document& document = studio.document;
  const std::optional<double> loop = document.content.scene.duration;
  const double start = loop ? 0 : kPageSeconds * std::floor(document.time / kPageSeconds);
  const Track track(start, loop.value_or(start + kPageSeconds), width);
  const std::set<double> keys = selectedKeyTimes(document);
  ui::tooltip(keys.empty() ? "Drag to scrub." : "Drag to scrub, or drag a key to move it.");
  if (ImGui::IsItemActive()) {
    bool& holds_key = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("holds key"));
    const auto apart = [&](double key) {
      return std::abs(track.at(key).x - ImGui::GetIO().MousePos.x);
    };
    const auto nearest = std::ranges::min_element(keys, {}, apart);
    const bool at_key = nearest != keys.end() && track.holds(*nearest) && apart(*nearest) <= px(6);
    const double time = std::min(tidy(track.timeUnderMouse(), kTimeStep),
                                 loop.value_or(start + kPageSeconds - kTimeStep));
    if (ImGui::IsItemActivated()) holds_key = at_key;
    if (holds_key && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) {
      dragKeys(document, time);
    } else {
      document.time = at_key ? *nearest : time;
    }
    studio.playing = false;
  }
  track.draw(document.now(), loop && *loop <= 5 ? 0.25 : 1);
  int index = 0;
  for (const double key : selectedKeyTimes(document)) {
    if (!track.holds(key)) continue;
    drawDiamond(track.at(key), px(5), ui::color::kWarning, ui::color::kBar);
    ui::reportArea("key/" + std::to_string(index++), track.at(key), track.at(key));
  }
}

void drawKeyButton(Studio& studio) {
  const bool on = keyAt(*studio.document.active(), studio.document.now()) != nullptr;
  actionButton(studio, "Add or remove a key", "");
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  drawDiamond({(min.x + max.x) / 2, (min.y + max.y) / 2}, px(5),
              on ? ui::color::kWarning : ui::color::kBar,
              on ? ui::color::kWarning : ui::color::kText);
}

void drawTime(Studio& studio, float width) {
  Document& document = studio.document;
  if (document.frames() > 1) {
    const double last = document.frames() - 1;
    double frame = document.frameIndex();
    if (!ui::numberBox("Frame", frame,
                       {0, last, 0.2, " / " + std::to_string(document.frames() - 1), true}, width,
                       "The frame on show."))
      return;
    document.time = frame / document.fps;
  } else {
    double time = tidy(document.now(), studio.playing ? 0.1 : 0.001);
    const bool changed = ui::numberBox(
        "Time", time,
        {0, document.content.scene.duration.value_or(ui::Range().max), kTimeStep, " s"}, width,
        "The time on show. Click to type one.");
    studio.playing &= !ImGui::IsItemActive();
    if (!changed) return;
    document.time = time;
  }
  studio.playing = false;
}

}  // namespace

float timelineHeight(float width) {
  return ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y +
         (width < px(kLeastOneRow) ? ImGui::GetFrameHeightWithSpacing() : 0);
}

void drawTimeline(Studio& studio) {
  Document& document = studio.document;
  std::optional<double>& loop = document.content.scene.duration;
  const bool selected = !document.selection.empty();
  const float gap = px(4);
  const float button = ImGui::GetFrameHeight() + px(2);
  const float time_width = px(document.frames() > 1 ? 84 : 54);
  const float loop_width = px(62);
  const float speed_width = px(88);
  const auto draw_track = [&](float width) {
    const ui::DisabledIf disabled(!document.moves() && !selected);
    document.frames() > 1 ? scrubFrames(studio, width) : scrubScene(studio, width);
  };

  const bool one_row = ImGui::GetWindowWidth() >= px(kLeastOneRow);
  if (!one_row) draw_track(ImGui::GetContentRegionAvail().x);
  actionButton(studio, "Rewind", ui::icon::kRewind);
  ImGui::SameLine(0, 0);
  actionButton(studio, "Play or pause", studio.playing ? ui::icon::kPause : ui::icon::kPlay,
               document.moves());
  if (selected) {
    ImGui::SameLine(0, 0);
    drawKeyButton(studio);
  }
  ImGui::SameLine(0, gap);
  if (one_row) {
    // The track keeps its place whether or not the key button is there.
    if (!selected && document.isScene()) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + button);
    draw_track(ImGui::GetContentRegionAvail().x - time_width - speed_width - 2 * gap -
               (loop ? loop_width + gap : 0));
    ImGui::SameLine(0, gap);
  }
  const ui::DisabledIf disabled(!document.moves() && !selected);
  drawTime(studio, time_width);
  ImGui::SameLine(0, gap);
  if (loop) {
    ui::numberBox("Loop", *loop, {0.1, 1e6, 0.02, " s loop"}, loop_width,
                  "The loop's length, after which time starts again.");
    if (ImGui::IsItemDeactivated()) fitKeysInLoop(document.content.scene);
    ImGui::SameLine(0, gap);
  }
  ui::slider("##Speed", studio.speed,
             {.min = 0.05, .max = 8, .unit = one_row ? "× speed" : "×", .logarithmic = true},
             "How fast time runs in the window.");
}

}  // namespace metamarch::viewer
