// The image that grid-2d paints, with the indices of the pixel under the mouse.
#include <algorithm>
#include <cmath>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/figures/figures.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/test_report.hpp"
#include "cuda/tutorial/launch.hpp"
#include "cuda/tutorial/lessons.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

class GridFigures : public Figures {
 public:
  void drawUnder(std::size_t section, const FigureInput& input) override {
    if (section != 0) return;
    const Values& v = input.values;
    const Report* run = input.reports.empty() ? nullptr : &input.reports.back();
    const bool has_run = run != nullptr && run->values == v && !run->image.empty();
    threads_x_ = v[2], threads_y_ = v[3];
    width_ = v[0] * v[2], height_ = v[1] * v[3];
    {
      Canvas canvas("tutorial/grid", 348);
      const float pixel = std::min(320.0F / height_, (canvas.width() - 450) / width_);
      const float size = pixel > 4 ? std::floor(pixel) : pixel;
      const Rect area{14, 174 - size * height_ / 2, size * width_, size * height_};
      canvas.report("tutorial/image", area);
      if (canvas.hovers(area)) {
        x_ = static_cast<int>((canvas.mouse().x - area.x) / size);
        y_ = static_cast<int>((canvas.mouse().y - area.y) / size);
      }
      x_ = std::clamp(x_, 0, width_ - 1), y_ = std::clamp(y_, 0, height_ - 1);
      drawImage(canvas, area, has_run ? run->image : emulated::paintOnHost(v[0], v[1], v[2], v[3]));
      drawIndices(canvas, area.right() + 26);
    }
    drawCaption(std::string(has_run && run->device() != nullptr ? "The GPU" : "The CPU") +
                " painted this image. Point at a pixel to see whose it is; the rest of that "
                "thread's warp is dotted.");
  }

 private:
  int threadOf(int x, int y) const { return y % threads_y_ * threads_x_ + x % threads_x_; }

  bool inChosenWarp(int x, int y) const {
    return x / threads_x_ == x_ / threads_x_ && y / threads_y_ == y_ / threads_y_ &&
           threadOf(x, y) / kWarpSize == threadOf(x_, y_) / kWarpSize;
  }

  void drawImage(Canvas& canvas, Rect area, const std::vector<std::uint32_t>& image) const {
    const float size = area.width / width_;
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        Rect pixel = area.cell(x, width_, y, height_);
        if (size >= 6) pixel.width -= 1, pixel.height -= 1;
        canvas.box(pixel, ui::rgb(image[y * width_ + x]), 0);
        if (inChosenWarp(x, y)) canvas.dot(pixel.centre(), std::clamp(size / 5, 1.0F, 4.0F), kText);
      }
    }
    const Rect chosen = area.cell(x_, width_, y_, height_);
    canvas.frame(chosen.shrunk(-3), kBar, 3);
    canvas.frame(chosen.shrunk(-2), kText, 2);
  }

  void drawIndices(Canvas& canvas, float left) const {
    const int block_x = x_ / threads_x_, block_y = y_ / threads_y_;
    const int thread_x = x_ % threads_x_, thread_y = y_ % threads_y_;
    const int thread = threadOf(x_, y_);
    float y = 12;
    const auto heading = [&](const char* words) {
      canvas.label({left, y += 32}, words, kMuted, Align::kLeft);
    };
    const auto code = [&](const std::string& line, ImU32 color) {
      canvas.label({left, y += 21}, line, color, Align::kLeft, ui::Font::kCode);
    };
    const std::string indices = text("blockIdx  = (%d, %d)", block_x, block_y);
    heading("What the thread is told");
    code(indices, kText);
    code(text("blockDim  = (%d, %d)", threads_x_, threads_y_), kText);
    code(text("threadIdx = (%d, %d)", thread_x, thread_y), kText);
    heading("What it works out");
    code(text("x = %d * %d + %d = %d", block_x, threads_x_, thread_x, x_), kDeviceColor);
    code(text("y = %d * %d + %d = %d", block_y, threads_y_, thread_y, y_), kDeviceColor);
    code(text("image[%d * %d + %d] = image[%d]", y_, width_, x_, y_ * width_ + x_), kDeviceColor);
    heading("Where it runs, counting along x first");
    code(text("thread %d of its block: warp %d, lane %d", thread, thread / kWarpSize,
              thread % kWarpSize),
         kCopyColor);
    ui::reportText("tutorial/pixel", indices);
  }

  int threads_x_ = 1, threads_y_ = 1;
  int width_ = 1, height_ = 1;
  int x_ = 21, y_ = 5;  ///< The chosen pixel.
};

}  // namespace

std::unique_ptr<Figures> makeGridFigures() {
  return std::make_unique<GridFigures>();
}

}  // namespace metamarch::tutorial
