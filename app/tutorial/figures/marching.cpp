// The marching-cubes page: a slice of the live scene, a scan of its counts, and the case table.
#include <bit>

#include "app/tutorial/figures/case_cube.hpp"
#include "app/tutorial/figures/field_slice.hpp"
#include "app/tutorial/figures/figures.hpp"
#include "app/tutorial/widgets.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

/// Hillis and Steele's scan, which is how a warp does it: add from 1, then 2, then 4 places back.
void drawScan(std::array<int, kBrickCells> sums) {
  constexpr int kSteps = std::bit_width<unsigned>(kBrickCells - 1);
  Canvas canvas("tutorial/scan", 50 * (kSteps + 2) + 6);
  const auto slot = [&](int i, int row) {
    return Rect{150, 12.0F + 50 * row, canvas.width() - 162, 32}.cell(i, kBrickCells + 1).shrunk(3);
  };
  const auto put = [&](int i, int row, int value, ImU32 color) {
    canvas.tile(slot(i, row), tint(color, 0.35F), std::to_string(value), kText, ui::Font::kBody);
  };
  const auto name = [&](int row, const std::string& words, ImU32 color) {
    canvas.label({14, slot(0, row).centre().y}, words, color, Align::kLeft, ui::Font::kBody);
  };
  const auto link = [&](int from, int to, int row, ImU32 color) {
    canvas.line(slot(from, row - 1).at(0.5F, 1), slot(to, row).at(0.5F, 0), color, 1.3F);
  };

  name(0, "Counts", kWarning);
  for (int i = 0; i < kBrickCells; ++i) put(i, 0, sums[i], kWarning);
  for (int step = 1, back = 1; step <= kSteps; ++step, back *= 2) {
    name(step, text("Add from %d back", back), kMuted);
    for (int i = kBrickCells - 1; i >= 0; --i) {
      link(i, i, step, kHovered);
      if (i >= back) sums[i] += sums[i - back], link(i - back, i, step, tint(kAccent, 0.8F));
      put(i, step, sums[i], i >= back ? kAccent : kHovered);
    }
  }
  name(kSteps + 1, "Offsets and total", kDeviceColor);
  for (int i = 0; i <= kBrickCells; ++i) {
    if (i > 0) link(i - 1, i, kSteps + 1, tint(kDeviceColor, 0.6F));
    put(i, kSteps + 1, i > 0 ? sums[i - 1] : 0, i < kBrickCells ? kDeviceColor : kText);
  }
}

class MarchingFigures : public Figures {
 public:
  void drawUnder(std::size_t section, const FigureInput& input) override {
    if (section == 1) drawSlice(input);
    if (section == 2 && has_slice_) {
      drawScan(slice_.rowCounts());
      drawCaption(
          "The row sums of the brick above. Every box in a step is worked out at once, so "
          "a million counts would take only 20 steps.");
    }
    if (section == 3) cube_.draw();
  }

 private:
  void drawSlice(const FigureInput& input) {
    try {
      slice_.update(input.scene, input.options, input.values[0]);
      has_slice_ = true;
    } catch (const Error& error) {
      has_slice_ = false;
      return ui::text(std::string("There is nothing to slice: ") + error.what(), kWarning);
    }
    slice_.draw();
  }

  FieldSlice slice_;
  bool has_slice_ = false;
  CaseCube cube_;
};

}  // namespace

std::unique_ptr<Figures> makeMarchingFigures() {
  return std::make_unique<MarchingFigures>();
}

}  // namespace metamarch::tutorial
