#include "app/tutorial/results_view.hpp"

#include <algorithm>
#include <array>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"

namespace metamarch::tutorial {
namespace {

using ui::color::kMuted;

struct Phase {
  const char* name;
  double Result::*ms;
  ImU32 color;
};

constexpr std::array<Phase, 4> kPhases{{{"Allocate", &Result::allocate, ui::color::kAccent},
                                        {"Copy in", &Result::copy_in, kCopyColor},
                                        {"Kernel", &Result::compute, kDeviceColor},
                                        {"Copy out", &Result::copy_out, ui::rgb(0xff9ad5)}}};

std::string showRatio(double ratio) {
  return ratio < 100 ? text("%.3g", ratio) : showCount(static_cast<std::uint64_t>(ratio));
}

/// The same scale serves both cards, so their bars can be compared.
void drawBar(const Result& result, double longest) {
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  const float room = ImGui::GetContentRegionAvail().x;
  ImGui::Dummy({room, ui::px(10)});
  float x = origin.x;
  for (const Phase& phase : kPhases) {
    if (result.*phase.ms <= 0) continue;
    const float width =
        std::max(ui::px(2), static_cast<float>(room * (result.*phase.ms / longest)));
    ImGui::GetWindowDrawList()->AddRectFilled({x, origin.y}, {x + width, origin.y + ui::px(10)},
                                              result.on_device ? phase.color : kHostColor);
    x += width;
  }
}

std::string comparison(const Result& host, const Result& device) {
  const auto against = [&](double ms) {
    const bool faster = ms < host.total();
    return showRatio(faster ? host.total() / ms : ms / host.total()) +
           (faster ? "× faster" : "× slower");
  };
  return against(device.total()) + " in all; the kernel alone is " + against(device.compute);
}

const char* whyEmpty(const Report* report) {
  if (report == nullptr) return "Press Run.";
  return report->state == Report::State::kRunning ? "Not finished yet…" : "It did not finish.";
}

void drawEmulated(const Report* report, const BackendStatus& gpu) {
  const std::optional<bool> right = report != nullptr ? report->verifiedInEmulator() : std::nullopt;
  if (right) {
    ui::text(*right ? "✓ matches the host" : "✗ differs from the host",
             *right ? ui::color::kGood : ui::color::kError, ui::Font::kHeading);
    ui::reportNumber("tutorial/emulator/verified", static_cast<int>(*right));
  } else {
    ui::text(whyEmpty(report), kMuted);
  }
  ui::note("Only a GPU can give a time, and " + gpu.description + '.');
}

void drawCard(bool on_device, const Report* report, const BackendStatus& gpu, float width) {
  const Result* host = report != nullptr ? report->host() : nullptr;
  const Result* device = report != nullptr ? report->device() : nullptr;
  const Result* result = on_device ? device : host;
  const std::string name = on_device ? "tutorial/device" : "tutorial/host";
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::color::kBar);
  ui::beginPaddedChild(name.c_str(), {width, ui::px(108)},
                       ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();
  const char* title = !on_device      ? "Host (CPU)"
                      : gpu.available ? "Device (GPU)"
                                      : "Device (emulator)";
  ui::text(title, on_device ? kDeviceColor : kHostColor, ui::Font::kStrong);
  if (on_device && !gpu.available) {
    drawEmulated(report, gpu);
  } else if (result == nullptr) {
    ui::text(whyEmpty(report), kMuted);
  } else {
    ImGui::SameLine(0, ui::px(10));
    ui::text(result->name, kMuted);
    ui::text(showTime(result->total()), ui::color::kText, ui::Font::kHeading);
    ui::reportNumber(name + "/ms", result->total());
    if (on_device && report->verified()) {
      ImGui::SameLine(0, ui::px(12));
      ImGui::AlignTextToFramePadding();
      const bool right = report->verified() == true;
      ui::text(right ? "✓ matches the host" : "✗ differs from the host",
               right ? ui::color::kGood : ui::color::kError);
    }
    const Result* other = on_device ? host : device;
    drawBar(*result, std::max(result->total(), other != nullptr ? other->total() : 0));
    if (on_device && host != nullptr) ui::note(comparison(*host, *device));
  }
  ImGui::EndChild();
}

void drawCell(const std::string& words, ImU32 color = ui::color::kText) {
  const bool first = !ImGui::TableNextColumn() || ImGui::TableGetColumnIndex() == 0;
  if (!first) {  // Numbers line up on the right.
    const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
  }
  ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(color), "%s", words.c_str());
}

void drawRow(const Result& result) {
  ImGui::TableNextRow();
  drawCell(result.name, result.on_device ? ui::color::kText : kHostColor);
  drawCell(result.blocks > 0  ? showCount(result.blocks) + " × " + showCount(result.threads)
           : result.on_device ? "its own"
                              : "CPU",
           kMuted);
  if (!result.error.empty()) return drawCell("refused", ui::color::kError);
  for (const Phase& phase : kPhases) {
    const bool timed = result.on_device && result.*phase.ms > 0;
    drawCell(timed ? showTime(result.*phase.ms) : "–", timed ? ui::color::kText : kMuted);
  }
  result.emulated ? drawCell("emulator", kMuted) : drawCell(showTime(result.total()));
  if (result.verified) {
    drawCell(*result.verified ? "✓" : "✗", *result.verified ? ui::color::kGood : ui::color::kError);
  }
}

void drawTable(const std::vector<Result>& results) {
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ui::px(6), ui::px(3)});
  if (ImGui::BeginTable(
          "results", 8,
          ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX | ImGuiTableFlags_SizingStretchSame)) {
    for (const float weight : {2.6F, 1.9F, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F, 0.3F}) {
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, weight);
    }
    drawCell("Version", kMuted);
    drawCell("Blocks × threads", kMuted);
    for (const Phase& phase : kPhases) drawCell(phase.name, phase.color);
    drawCell("Total", kMuted);
    for (const Result& result : results) drawRow(result);
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

}  // namespace

void drawTimeCards(const Report* report, const BackendStatus& gpu) {
  const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  drawCard(false, report, gpu, width);
  ImGui::SameLine();
  drawCard(true, report, gpu, width);
}

void drawResultDetails(const Report& report) {
  std::vector<Result> results = report.results;
  results.insert(results.end(), report.emulated.begin(), report.emulated.end());
  if (results.size() > 1 || report.device() != nullptr) drawTable(results);
  for (const Result& result : results) {
    if (!result.error.empty()) ui::text(result.summary(), ui::color::kError);
  }
  if (report.start_up_ms) {
    drawCaption("Counted apart: getting CUDA's context ready took " +
                showTime(*report.start_up_ms) + ". Only a program's first CUDA call pays in full.");
  }
  std::string output;
  for (const std::string& line : report.lines) (output += line) += '\n';
  if (!output.empty()) drawOutput(output);
  ui::reportText("tutorial/output", output);
}

}  // namespace metamarch::tutorial
