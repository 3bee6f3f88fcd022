#include "app/tutorial/lab/trace_view.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/emulator/scheduler.hpp"
#include "app/tutorial/canvas.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;
using emulator::kLanes;

constexpr float kMostArrayHeight = 192;
/// None is red, which is for what lies out of bounds.
constexpr std::array kGroupColors{ui::rgb(0x7aa5ff), ui::rgb(0x63dc94), ui::rgb(0xffc15e),
                                  ui::rgb(0xc59bff), ui::rgb(0x5fd9e0), ui::rgb(0xd9e070),
                                  ui::rgb(0xffb0dd)};

std::int64_t floorOfRatio(std::int64_t a, std::int64_t b) {
  return a / b - static_cast<int>(a % b < 0);
}

/// Calls visit(lane, element) for each element that a request touches.
template <class Visit>
void forEachElement(const emulator::Request& request, const emulator::Array& array, Visit visit) {
  for (unsigned left = request.lanes; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    const std::int64_t offset = request.offsets[lane];
    const std::int64_t last = floorOfRatio(offset + request.bytes - 1, array.element_bytes);
    for (auto element = floorOfRatio(offset, array.element_bytes); element <= last; ++element) {
      visit(lane, element);
    }
  }
}

/// Two arrows and some words. Returns the index, moved round by one if a button was pressed.
int drawStepper(const std::string& name, int index, int count, const std::string& words) {
  const bool back = drawChoice(name + "/back", "←", false);
  ImGui::SameLine(0, ui::px(2));
  const bool on = drawChoice(name + "/on", "→", false);
  ImGui::SameLine(0, ui::px(10));
  ImGui::AlignTextToFramePadding();
  ui::text(words);
  ui::reportText(name, words);
  return (index + count + static_cast<int>(on) - static_cast<int>(back)) % count;
}

}  // namespace

TraceView::TraceView(std::shared_ptr<const lab::Verdict> verdict) : verdict_(std::move(verdict)) {
  // The site to show: on a finding's line, with a stray lane, or else the most wasteful.
  std::vector<bool> strays(trace().sites.size());
  for (const emulator::Request& request : trace().requests) {
    const emulator::Array& array = trace().arrays[trace().sites[request.site].array];
    for (int lane = 0; lane < kLanes; ++lane) {
      if (isOutside(request, lane, array)) strays[request.site] = true;
    }
  }
  const auto interest = [&](int number) {
    const emulator::Site& site = trace().sites[number];
    const bool blamed = !verdict_->passed() && verdict_->findings[0].line == site.line;
    return std::tuple(bool(strays[number]), blamed, site.cost / site.requests);
  };
  int site = 0;
  for (int other = 1; other < std::ssize(trace().sites); ++other) {
    if (interest(other) > interest(site)) site = other;
  }
  chooseSite(site);

  std::map<std::pair<int, int>, std::vector<emulator::Step>> warps;
  for (const emulator::Step& step : trace().steps) warps[{step.block, step.warp}].push_back(step);
  int most_idle = 0;
  for (auto& [place, steps] : warps) {
    int idle = 0;
    for (const emulator::Step& step : steps) idle += kLanes - std::popcount(step.lanes);
    if (idle > most_idle) most_idle = idle, warp_ = static_cast<int>(warps_.size());
    warps_.push_back(std::move(steps));
  }
}

void TraceView::chooseSite(int site) {
  site_ = site;
  requests_.clear();
  int first_stray = -1;
  for (const emulator::Request& request : trace().requests) {
    if (request.site != site) continue;
    for (int lane = 0; lane < kLanes && first_stray < 0; ++lane) {
      if (isOutside(request, lane, array())) first_stray = static_cast<int>(requests_.size());
    }
    requests_.push_back(&request);
  }
  if (!requests_.empty()) chooseRequest(std::max(first_stray, 0));
}

void TraceView::chooseRequest(int number) {
  request_ = number;
  touchers_.clear();
  for (int i = 0; i < std::ssize(requests_); ++i) {
    // Each block has its own shared array.
    if (array().shared && requests_[i]->block != request().block) continue;
    forEachElement(*requests_[i], array(), [&](int lane, std::int64_t element) {
      const Toucher toucher{i, lane};
      const auto [entry, added] = touchers_.try_emplace(element, toucher);
      if (i == number && entry->second.request != number) entry->second = toucher;
    });
  }
}

int TraceView::drawSiteChoice() {
  int pointed = 0;
  for (int number = 0; number < std::ssize(trace().sites); ++number) {
    const emulator::Site& site = trace().sites[number];
    const std::string label = "Line " + std::to_string(site.line) + ' ' + nameAccess(site.access) +
                              ' ' + trace().arrays[site.array].name + "[]";
    if (number > 0) sameLineIfRoom(16 + 8.0F * label.size(), 4);
    if (drawChoice("lab/site/" + std::to_string(number), label, number == site_))
      chooseSite(number);
    if (ImGui::IsItemHovered()) pointed = site.line;
    if (number == site_) ui::reportText("lab/site", label);
  }
  return pointed;
}

int TraceView::drawMemory() {
  if (trace().sites.empty()) return 0;
  drawHeading("Which thread touched which element");
  const int pointed = drawSiteChoice();
  if (requests_.empty()) {
    drawCaption("The launch was too long for these requests to be kept.");
    return pointed;
  }
  drawArray();
  const int count = static_cast<int>(requests_.size());
  const int next = drawStepper("lab/request", request_, count,
                               "Request " + showCount(request_ + 1) + " of " + showCount(count) +
                                   ", by warp " + std::to_string(request().warp) + " of block " +
                                   nameIndex(trace().grid, request().block));
  drawRequest(request(), array());
  if (next != request_) chooseRequest(next);
  return pointed;
}

void TraceView::drawArray() {
  const emulator::Array& shown = array();
  const int columns = shown.shared ? emulator::kBanks : shown.row > 0 ? shown.row : 64;
  const float left = 52;
  const float size = std::min(std::floor((Canvas::availableWidth() - left - 12) / columns), 16.0F);
  // If the rows do not all fit, they are those round the chosen request.
  std::int64_t own_row = 0;
  forEachElement(request(), shown,
                 [&](int, std::int64_t e) { own_row = floorOfRatio(e, columns); });
  const std::int64_t low = std::min<std::int64_t>(own_row, 0);
  const std::int64_t high = std::max((shown.count - 1) / columns, own_row) + 1;
  const float height =
      std::clamp(std::floor(kMostArrayHeight / (high - low)), std::min(size, 6.0F), size);
  const auto rows = std::min(high - low, static_cast<std::int64_t>(kMostArrayHeight / height));
  const std::int64_t top = std::clamp(floorOfRatio(own_row, rows) * rows, low, high - rows);

  std::string caption =
      shown.shared ? "One block's copy, with a column for each bank and a colour for each warp."
                   : "A colour for each block, fading from its first thread to its last.";
  caption += " White is the request below. Point at an element, or click it.";
  int clicked = -1;
  {
    Canvas canvas("lab/array", rows * height + 20);
    const int threads = static_cast<int>(volumeOf(trace().block));
    const int rows_to_label = static_cast<int>(std::ceil(28 / height));
    for (int row = 0; row < rows; ++row) {
      const float y = 10 + row * height;
      if (row % rows_to_label == 0) {
        canvas.label({left - 8, y + height / 2}, std::to_string((top + row) * columns), kMuted,
                     Align::kRight);
      }
      for (int column = 0; column < columns; ++column) {
        const std::int64_t element = (top + row) * columns + column;
        const bool inside = element >= 0 && element < shown.count;
        const Rect cell{left + column * size, y, size, height};
        const float gap = std::min(size, height) >= 6 ? 1 : 0;
        const Rect fill{cell.x, cell.y, size - gap, height - gap};
        const auto found = touchers_.find(element);
        if (found == touchers_.end()) {
          if (inside) canvas.box(fill, kControl, 0);
          continue;
        }
        const emulator::Request& by = *requests_[found->second.request];
        const int thread = by.warp * kLanes + found->second.lane;
        const ImU32 hue = kGroupColors[(shown.shared ? by.warp : by.block) % kGroupColors.size()];
        const float fade =
            shown.shared ? 1.0F * found->second.lane / kLanes : 1.0F * thread / threads;
        canvas.box(fill,
                   !inside             ? ui::rgb(0xff3b3b)
                   : &by == &request() ? ui::rgb(0xffffff)
                                       : tint(hue, 0.85F - 0.45F * fade),
                   0);
        if (!canvas.hovers(cell)) continue;
        caption = emulator::sentence(nameThread(trace(), by.block, thread)) + ' ' +
                  nameAccess(trace().sites[site_].access) + ' ' +
                  nameElement(shown, element * shown.element_bytes) +
                  (inside ? "." : ", which is out of bounds.");
        if (canvas.clicks(cell)) clicked = found->second.request;
      }
    }
  }
  // It keeps its room, so that what is below does not jump as the mouse moves.
  const float below = ImGui::GetCursorPosY() + ui::px(40);
  ui::note(caption);
  ui::reportText("lab/element", caption);
  ImGui::SetCursorPosY(std::max(below, ImGui::GetCursorPosY()));
  if (clicked >= 0) chooseRequest(clicked);
}

int TraceView::drawLanes() {
  if (warps_.empty()) return 0;
  drawHeading("Idle lanes");
  if (trace().lane_steps == kLanes * trace().warp_steps) {
    drawCaption("None: all the lanes of each warp went the same way.");
    return 0;
  }
  const std::vector<emulator::Step>& steps = warps_[warp_];
  warp_ = drawStepper("lab/warp", warp_, static_cast<int>(warps_.size()),
                      "Warp " + std::to_string(steps[0].warp) + " of block " +
                          nameIndex(trace().grid, steps[0].block));
  int pointed = 0;
  std::string caption =
      "Time runs to the right, a column for each run of code between branches. Dark lanes are "
      "idle. Point at a column for its line.";
  {
    constexpr float kLaneHeight = 4;
    Canvas canvas("lab/lanes", kLanes * kLaneHeight + 36);
    const float left = 60, width = std::min((canvas.width() - left - 12) / steps.size(), 48.0F);
    const bool numbered = width >= 17;
    if (numbered) canvas.label({left - 8, 14}, "line", kMuted, Align::kRight);
    canvas.label({left - 8, 31}, "lane 0", kMuted, Align::kRight);
    canvas.label({left - 8, 21 + kLanes * kLaneHeight}, "31", kMuted, Align::kRight);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const emulator::Step& step = steps[i];
      const Rect column{left + i * width, 26, width - (width > 5 ? 1 : 0), kLanes * kLaneHeight};
      const bool hovered = canvas.hovers(column);
      canvas.box(column, kControl, 0);
      for (unsigned rest = step.lanes; rest != 0;) {  // A box for each run of active lanes.
        const int first = std::countr_zero(rest), run = std::countr_one(rest >> first);
        canvas.box({column.x, column.y + first * kLaneHeight, column.width, run * kLaneHeight},
                   hovered ? kText : tint(kDeviceColor, 0.75F), 0);
        rest &= ~(~0U >> (kLanes - run) << first);
      }
      if (numbered) canvas.label({column.centre().x, 14}, std::to_string(step.line), kMuted);
      if (!hovered) continue;
      pointed = step.line;
      caption = "Line " + std::to_string(step.line) + ": " +
                std::to_string(std::popcount(step.lanes)) + " of 32 lanes are active.";
    }
  }
  drawCaption(caption);
  return pointed;
}

}  // namespace metamarch::tutorial
