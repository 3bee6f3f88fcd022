#include "app/tutorial/figures/launch_diagram.hpp"

#include <algorithm>
#include <string>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/test_report.hpp"
#include "base/text.hpp"
#include "cuda/tutorial/launch.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;
using enum Launch::Mapping;
using std::int64_t;

constexpr ImU32 kBlockColor = kAccentFill;
constexpr ImU32 kWarpColor = ui::rgb(0x8a5fd6);
constexpr ImU32 kThreadColor = kDeviceColor;

/// A row of equal things, which may be too many to tell apart.
struct Strip {
  Canvas& canvas;
  Rect area;
  int64_t count;
  std::span<const std::string_view> contents;

  Strip(Canvas& surface, int row, int64_t things, std::span<const std::string_view> names = {})
      : canvas(surface),
        area{116, 14.0F + 50 * row, surface.width() - 130, 28},
        count(things),
        contents(names) {}

  bool showsEach() const { return area.width / count >= 4; }

  /// Never too thin to see.
  Rect span(int64_t first, int64_t size = 1) const {
    const double each = static_cast<double>(area.width) / count;
    const auto width = static_cast<float>(each * size) - (showsEach() ? 1 : 0);
    return {area.x + static_cast<float>(each * first), area.y, std::max(width, 2.0F), area.height};
  }

  /// Lets the mouse change `chosen`, and returns whether it did.
  bool pick(int64_t& chosen) const {
    if (canvas.hovers(area)) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!canvas.drags(area)) return false;
    const double share = (canvas.mouse().x - area.x) / area.width;
    chosen = std::clamp<int64_t>(static_cast<int64_t>(share * count), 0, count - 1);
    return true;
  }

  /// Numbers the things from `first_number`. Those from `busy` on have no work.
  void draw(const std::string& title, const std::string& detail, int64_t busy,
            int64_t first_number = 0) const {
    canvas.label({14, area.y + 6}, title, kText, Align::kLeft, ui::Font::kStrong);
    canvas.label({14, area.y + 22}, detail, kMuted, Align::kLeft);
    if (!showsEach()) return canvas.box(area, kControl);
    for (int64_t i = 0; i < count; ++i) {
      canvas.tile(span(i), i < busy ? kControl : tint(kControl, 0.3F),
                  i < busy ? number(i + first_number, first_number) : "", kMuted);
    }
  }

  void mark(int64_t i, ImU32 color, int64_t first_number = 0) const {
    canvas.tile(span(i), color, number(i + first_number, first_number),
                color == kThreadColor ? kBar : kText);
  }

  /// Shows that this strip is one thing of the strip above, enlarged.
  void zoomFrom(Rect part, ImU32 color) const {
    canvas.polygon({part.at(0, 1), part.at(1, 1), area.at(1, 0), area.at(0, 0)},
                   tint(color, 0.25F));
  }

  /// Either all are numbered or none is.
  std::string number(int64_t value, int64_t first_number) const {
    if (!contents.empty()) return std::string(contents[value]);
    const bool fits = canvas.widthOf(std::to_string(first_number + count - 1)) <= span(0).width;
    return fits ? std::to_string(value) : "";
  }
};

/// Marks the elements of a run of threads, which starts at `first` in the grid.
void markElements(const Strip& array, const Launch& launch, int64_t first, int64_t size,
                  ImU32 color) {
  const int64_t grid = launch.blocks * launch.threads;
  const int64_t rounds = launch.mapping == kGridStride ? (launch.count - 1) / grid + 1 : 1;
  for (int64_t round = 0; round < rounds; round += rounds / 200 + 1) {
    const int64_t start = first + round * grid;
    const int64_t end = std::min(start + size, launch.count);
    if (!array.showsEach() && start < end)
      array.canvas.box(array.span(start, end - start), color, 0);
    for (int64_t i = start; array.showsEach() && i < end; ++i) array.mark(i, color);
  }
}

std::string describe(const Launch& launch, int64_t block, int64_t thread) {
  using std::to_string;
  if (launch.mapping == kBlockEach) {
    return "i = blockIdx.x = " + to_string(block) + ", shared by all " + to_string(launch.threads) +
           " threads of the block";
  }
  const int64_t i = block * launch.threads + thread;
  const int64_t grid = launch.blocks * launch.threads;
  std::string line = launch.blocks == 1 ? "i = threadIdx.x = "
                     : launch.threads == 1
                         ? "i = blockIdx.x = "
                         : "i = blockIdx.x * blockDim.x + threadIdx.x = " + to_string(block) +
                               " * " + to_string(launch.threads) + " + " + to_string(thread) +
                               " = ";
  line += to_string(i);
  if (i >= launch.count) return line + ", past the end: idle";
  if (launch.mapping != kGridStride || i + grid >= launch.count) return line;
  return line + ", then " + to_string(i + grid) + (i + 2 * grid < launch.count ? ", …" : "");
}

void drawLaunch(Canvas& canvas, const Launch& launch, int64_t& block, int64_t& thread) {
  const bool block_each = launch.mapping == kBlockEach;
  const int64_t warps = (launch.threads - 1) / kWarpSize + 1;
  const Strip grid_row(canvas, 0, launch.blocks), block_row(canvas, 1, warps);
  const Strip warp_row(canvas, 2, kWarpSize), array(canvas, 3, launch.count, launch.contents);
  canvas.report("tutorial/launch/array", array.area);

  int64_t warp = thread / kWarpSize, lane = thread % kWarpSize, element = 0;
  grid_row.pick(block);
  if (block_row.pick(warp) || warp_row.pick(lane)) thread = warp * kWarpSize + lane;
  if (array.pick(element)) {
    block = block_each ? element : element / launch.threads % launch.blocks;
    thread = block_each ? thread : element % launch.threads;
  }
  block = std::min(block, launch.blocks - 1);
  thread = std::min(thread, launch.threads - 1);
  warp = thread / kWarpSize, lane = thread % kWarpSize;

  const int64_t first = block * launch.threads;  // Of the block's threads, in the whole grid.
  const int64_t busy = block_each ? launch.threads : std::min(launch.threads, launch.count - first);
  const int64_t lanes = std::clamp<int64_t>(busy - warp * kWarpSize, 0, kWarpSize);
  block_row.zoomFrom(grid_row.span(block), kBlockColor);
  warp_row.zoomFrom(block_row.span(warp), kWarpColor);
  grid_row.draw("Grid", showAmount(launch.blocks, "block"), launch.blocks);
  block_row.draw("Block " + std::to_string(block), showAmount(warps, "warp"),
                 (busy + kWarpSize - 1) / kWarpSize);
  warp_row.draw("Warp " + std::to_string(warp), std::to_string(lanes) + " of 32 busy", lanes,
                warp * kWarpSize);
  array.draw("Elements", showCount(launch.count), launch.count);
  grid_row.mark(block, kBlockColor);
  block_row.mark(warp, kWarpColor);
  warp_row.mark(lane, kThreadColor, warp * kWarpSize);

  element = block_each ? block : first + thread;
  if (!block_each) {
    markElements(array, launch, first, launch.threads, kBlockColor);
    markElements(array, launch, first + warp * kWarpSize, lanes, kWarpColor);
  }
  markElements(array, launch, element, 1, kThreadColor);
  if (element < launch.count) {
    canvas.line(warp_row.span(lane).at(0.5F, 1), array.span(element).at(0.5F, 0), kThreadColor,
                1.5F);
  }
  const std::string formula = describe(launch, block, thread);
  canvas.label({14, 214}, formula, kThreadColor, Align::kLeft, ui::Font::kCode);
  ui::reportText("tutorial/launch", formula);
}

}  // namespace

void LaunchDiagram::draw(std::span<const Launch> launches) {
  for (std::size_t i = 0; launches.size() > 1 && i < launches.size(); ++i) {
    if (i > 0) sameLineIfRoom(16 + 7 * launches[i].name.size(), 4);
    if (drawChoice("tutorial/launch/" + std::to_string(i), launches[i].name, i == shown_))
      shown_ = i;
  }
  const Launch& launch = launches[shown_];
  if (Canvas canvas("tutorial/launch", 234); launch.threads <= kMaxBlockSize) {
    drawLaunch(canvas, launch, block_, thread_);
  } else {
    const ImVec2 middle = canvas.bounds().centre();
    const std::string problem =
        "A block of " + showCount(launch.threads) + " threads cannot be launched.";
    canvas.label({middle.x, middle.y - 12}, problem, kError, Align::kCentre, ui::Font::kStrong);
    canvas.label({middle.x, middle.y + 12},
                 "A block lives on one multiprocessor, which allows it 1,024 threads at most.",
                 kMuted, Align::kCentre, ui::Font::kBody);
    ui::reportText("tutorial/launch", problem);
  }
  drawCaption(
      "Each row enlarges the lit part of the row above. Click or drag in any row to follow "
      "another thread.");
}

}  // namespace metamarch::tutorial
