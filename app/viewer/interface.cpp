#include "app/viewer/interface.hpp"

#include <algorithm>

#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"
#include "app/ui/theme.hpp"
#include "app/viewer/dialogs/file_flow.hpp"
#include "app/viewer/panels/actions.hpp"
#include "app/viewer/panels/overlay.hpp"

namespace metamarch::viewer {
namespace {

using ui::px;

constexpr float kLeftWidth = 276;
constexpr float kRightWidth = 264;

void beginPane(const char* name, ImVec2 corner, ImVec2 size,
               ImGuiWindowFlags flags = ImGuiWindowFlags_NoBackground) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoFocusOnAppearing);
}

void takeEvents(Studio& studio, const ui::Events& events, bool edits_code) {
  if (events.quit) studio.later(quit);
  if (studio.dialog) {
    if (!events.dropped_files.empty())
      studio.tell(Message::Kind::kNews, "Close the dialog first, then drop the file again.");
    return;
  }
  // The first file is enough: if the others are numbered like it, it brings them along.
  if (!events.dropped_files.empty()) {
    studio.later([path = std::ranges::min(events.dropped_files)](Studio& s) {
      isPictureName(path) && s.document.isScene() ? useReference(s, path) : openInput(s, path);
    });
  }
  if (ImGui::IsAnyMouseDown() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  for (const ui::KeyPress& key : events.keys) {
    // In the lab's editor Ctrl+S is meant for the code, which is saved already.
    if (!edits_code || key != ui::KeyPress{SDLK_s, true})
      pressKey(studio, key, ImGui::IsAnyItemActive());
  }
}

void report(const Studio& studio, const MeshFeed& feed) {
  const Document& document = studio.document;
  ui::reportText("title", document.title());
  ui::reportNumber("view_width", studio.view_size.x);
  ui::reportNumber("modified", document.modified());
  ui::reportNumber("elements", document.content.scene.elements.size());
  ui::reportNumber("selected", document.selection.empty() ? -1 : document.selection.active()[0]);
  std::string paths;
  for (const Path& path : document.selection.paths()) {
    if (paths.size() > 100) break;
    paths += textOf(path) + ' ';
  }
  ui::reportText("selection", paths);
  ui::reportNumber("orthographic", document.camera.orthographic);
  ui::reportNumber("playing", studio.playing);
  ui::reportNumber("time", document.time);
  ui::reportNumber("frames", document.frames());
  ui::reportNumber("samples", document.samples);
  ui::reportNumber("meshed_samples", feed.status().options.samples);
  ui::reportNumber("triangles", feed.mesh().info().triangles);
  ui::reportNumber("parts", feed.mesh().info().parts.size());
  ui::reportNumber("meshed_smooth", feed.status().options.smooth);
  ui::reportNumber("cell", feed.mesh().info().grid.transform[0][0]);
  ui::reportNumber("progress", feed.progress().value_or(-1));
  ui::reportNumber("meshes", feed.status().meshes);
  ui::reportNumber("interop", feed.status().interop);
  ui::reportText("copy_reason", feed.status().copy_reason);
}

}  // namespace

void Interface::draw(Studio& studio, const Readings& readings, const ui::Events& events) {
  takeEvents(studio, events, editsCode(studio));
  // A press ends the edit before it, even where one text field hands straight over to the next.
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) studio.document.commit();
  // A menu must not outlive the document that a dropped file replaces.
  const bool dismissed = events.pressed(SDLK_ESCAPE) || !events.dropped_files.empty();
  if (dismissed && !studio.dialog) ui::closePopups();

  const float top = drawMenuBar(studio, scenes_menu_);
  if (studio.tab == Tab::kStudio) {
    drawStudio(studio, readings, top);
  } else {
    drawTutorial(studio, events, top);
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    drawMessages(studio, {display.x / 2, display.y - px(10)}, display.x);
  }
  drawDialog(studio, events);
  report(studio, readings.feed);
}

void Interface::drawStudio(Studio& studio, const Readings& readings, float top) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float height = display.y - top;
  const float left = std::min(px(kLeftWidth), std::floor(display.x * 0.34F));
  const float right = std::min(px(kRightWidth), std::floor(display.x * 0.34F));
  const float timeline = timelineHeight(display.x - left - right);
  view_corner_ = {left, top};
  studio.view_size = glm::max(glm::ivec2(display.x - left - right, height - timeline), 1);
  const ImVec2 view = toImGui(studio.view_size);
  if (studio.document.needs_framing) studio.document.frameSubject(studio.view_size);

  beginPane("subject", {0, top}, {left, height});
  studio.document.data() != nullptr ? drawDataPanel(studio) : drawScenePanel(studio);
  ImGui::End();
  beginPane("settings", {display.x - right, top}, {right, height});
  drawSettingsPanel(studio, readings);
  ImGui::End();
  constexpr ImGuiWindowFlags kFixed =
      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ui::color::kBar);
  beginPane("timeline", {left, top + view.y}, {view.x, timeline}, kFixed);
  ImGui::PopStyleColor();
  drawTimeline(studio);
  ImGui::End();
  beginPane("view", {left, top}, view, kFixed | ImGuiWindowFlags_NoBackground);
  viewport_.draw(studio, readings);
  ImGui::End();
  drawMessages(studio, {left + view.x / 2, top + view.y - px(10)}, view.x - px(20));
}

void Interface::drawTutorial(Studio& studio, const ui::Events& events, float top) {
  const Document& document = studio.document;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  beginPane("tutorial", {0, top}, {display.x, display.y - top});
  const bool plain = document.isScene() && isPlainList(document.content.scene);
  tutorial_.draw({
      .scene = plain ? &document.content.scene : nullptr,
      .options = document.job().options,
      .save = [&](const tutorial::LessonFile& file) { studio.show(lessonDialog(studio, file)); },
      .folder = studio.config().empty() ? "" : studio.config() / "lab",
      .has_keyboard = !studio.dialog && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup),
      .keys = events.keys,
      .wake = wake_,
      .draw_mesh =
          [&](const std::shared_ptr<const Mesh>& mesh, ImVec2 size) {
            studio.attempt([&] {
              (preview_ ? *preview_ : preview_.emplace()).draw(mesh, size, studio.quality);
            });
          },
      .ask_for_mesh_file = [&](auto then) { studio.show(densityDialog(studio, std::move(then))); },
  });
  ImGui::End();
}

}  // namespace metamarch::viewer
