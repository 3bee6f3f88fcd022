// The tree by which the dot product's first block adds up its products.
#include <algorithm>
#include <bit>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/figures/figures.hpp"
#include "app/tutorial/figures/launch_diagram.hpp"
#include "app/tutorial/widgets.hpp"
#include "cuda/tutorial/launch.hpp"
#include "cuda/tutorial/lessons.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

constexpr int kWidestRow = 16;
constexpr float kRowHeight = 54;

/// What block 0 puts in shared memory.
std::vector<int> firstProducts(int count, int threads) {
  Lab lab;
  const int used = std::min(count, threads);
  const std::vector<int> a = emulated::digits(lab, used, false),
                         b = emulated::digits(lab, used, true);
  std::vector<int> products(threads);
  for (std::size_t i = 0; i < a.size(); ++i) products[i] = a[i] * b[i];
  return products;
}

void fold(std::vector<int>& partial) {
  const std::size_t half = partial.size() / 2;
  for (std::size_t t = 0; t < half; ++t) partial[t] += partial[t + half];
  partial.resize(half);
}

void drawTree(std::vector<int> partial) {
  const std::size_t threads = partial.size();
  while (partial.size() > kWidestRow) fold(partial);
  const int columns = static_cast<int>(partial.size());
  const int rows = std::bit_width(partial.size());
  Canvas canvas("tutorial/tree", kRowHeight * rows + 18);
  const auto slot = [&](int t, int row) {
    const Rect strip{116, 30 + kRowHeight * row, canvas.width() - 128, 30};
    return strip.cell(t, kWidestRow).shrunk(2);
  };
  canvas.label({14, 18}, "threadIdx.x", kMuted, Align::kLeft);
  for (int t = 0; t < columns; ++t)
    canvas.label({slot(t, 0).centre().x, 18}, std::to_string(t), kMuted);

  for (int row = 0; row < rows; ++row, fold(partial)) {
    const int size = columns >> row;
    const float y = slot(0, row).centre().y;
    // A step is named beside its lines, between the row that it reads and the row that it makes.
    const char* top = partial.size() == threads ? "a[i] * b[i]" : "partial[t]";
    if (row == 0) canvas.label({14, y}, top, kText, Align::kLeft, ui::Font::kCode);
    if (size > 1) {
      canvas.label({14, y + kRowHeight / 2}, text("half = %d", size / 2), kAccent, Align::kLeft,
                   ui::Font::kCode);
    }
    for (int t = 0; t < size; ++t) {
      const ImU32 color = size == 1 ? kDeviceColor : t < size / 2 ? kAccent : kCopyColor;
      canvas.tile(slot(t, row), tint(color, 0.4F), std::to_string(partial[t]));
      if (size == 1) break;
      canvas.line(slot(t, row).at(0.5F, 1), slot(t % (size / 2), row + 1).at(0.5F, 0),
                  tint(color, 0.8F), 1.3F);
    }
    if (size == 1) {
      canvas.label({slot(1, row).x + 6, y}, "→ thread 0 adds it to the total, atomically",
                   kDeviceColor, Align::kLeft, ui::Font::kBody);
    } else if (row > 0) {
      canvas.label({canvas.width() - 14, y}, "then __syncthreads()", kMuted, Align::kRight);
    }
  }
}

class TreeFigures : public Figures {
 public:
  void drawUnder(std::size_t section, const FigureInput& input) override {
    if (section != 0) return;
    const int count = input.values[0], threads = input.values[1];
    const int steps = std::countr_zero<unsigned>(threads);
    drawTree(firstProducts(count, threads));
    drawCaption(
        "Block 0's shared array, with this lesson's numbers: " + showAmount(threads, "product") +
        " added in " + showAmount(steps, "step") +
        (threads > kWidestRow ? ". The last four are drawn; 16 threads show them all." : "."));
    const Launch launch{"", blocksFor(count, threads), threads, count};
    diagram_.draw({&launch, 1});
  }

 private:
  LaunchDiagram diagram_;
};

}  // namespace

std::unique_ptr<Figures> makeTreeFigures() {
  return std::make_unique<TreeFigures>();
}

}  // namespace metamarch::tutorial
