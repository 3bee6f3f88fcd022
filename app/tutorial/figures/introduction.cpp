// The first page: a CPU beside a GPU, the shape of a launch, and this machine's own GPU.
#include <thread>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/figures/figures.hpp"
#include "app/tutorial/figures/launch_diagram.hpp"
#include "app/tutorial/machine.hpp"
#include "app/tutorial/widgets.hpp"
#include "base/text.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

void drawChips() {
  Canvas canvas("tutorial/chips", 214);
  const float width = (canvas.width() - 28 - 130) / 2;
  const auto side = [&](float x, const char* name, const char* motto, const char* memory,
                        ImU32 color) {
    canvas.label({x, 20}, name, color, Align::kLeft, ui::Font::kStrong);
    canvas.label({x, 38}, motto, kMuted, Align::kLeft);
    canvas.box({x, 52, width, 102}, kPanel, 6);
    canvas.line({x + width / 2, 154}, {x + width / 2, 168}, tint(color, 0.6F), 6);
    canvas.tile({x, 168, width, 32}, tint(color, 0.22F), memory, kText, ui::Font::kBody);
    return Rect{x, 52, width, 102}.shrunk(4);
  };

  const Rect cpu = side(14, "Host: the CPU", "a few quick cores", "Host memory", kHostColor);
  for (int core = 0; core < 4; ++core) {
    const Rect part = cpu.cell(core, 4).shrunk(3);
    canvas.tile({part.x, part.y, part.width, 46}, tint(kHostColor, 0.85F), "Core", kBar);
    canvas.tile({part.x, part.y + 50, part.width, part.height - 50}, kControl, "Cache", kMuted);
  }

  const Rect gpu = side(canvas.width() - 14 - width, "Device: the GPU", "thousands of simple lanes",
                        "Device memory", kDeviceColor);
  for (int unit = 0; unit < 18; ++unit) {
    const Rect multiprocessor = gpu.cell(unit % 6, 6, unit / 6, 3).shrunk(2);
    canvas.box(multiprocessor, kControl);
    for (int lane = 0; lane < 32; ++lane) {
      const ImVec2 at = multiprocessor.shrunk(3).cell(lane % 8, 8, lane / 8, 4).centre();
      canvas.box(Rect{at.x, at.y, 0, 0}.shrunk(-2), tint(kDeviceColor, 0.85F), 0);
    }
  }

  const float left = 14 + width + 8, right = canvas.width() - left;
  canvas.arrow({left, 179}, {right, 179}, kCopyColor);
  canvas.arrow({right, 189}, {left, 189}, kCopyColor);
  canvas.label({canvas.width() / 2, 162}, "copies, over a bus", kCopyColor);
  canvas.arrow({left, 95}, {right, 95}, kAccent);
  canvas.label({canvas.width() / 2, 80}, "kernel launches", kAccent);
}

void drawProperties(const GpuProperties& gpu) {
  const std::pair<std::string, const char*> facts[] = {
      {showCount(gpu.multiprocessors), "multiprocessors"},
      {showCount(gpu.multiprocessors * gpu.threads_per_multiprocessor), "threads alive at once"},
      {showBytes(gpu.memory_bytes), "of device memory"},
      {text("%.0f GB/s", gpu.bytes_per_second / 1e9), "from that memory, at best"},
      {showCount(gpu.warp_size), "threads in a warp"},
      {showCount(gpu.threads_per_block), "threads in a block, at most"},
      {showCount(gpu.blocks_per_multiprocessor), "blocks on a multiprocessor"},
      {showBytes(gpu.shared_bytes_per_block), "shared memory for a block"}};
  Canvas canvas("tutorial/gpu", 164);
  canvas.label({14, 20}, gpu.name, kDeviceColor, Align::kLeft, ui::Font::kStrong);
  canvas.label({canvas.width() - 14, 20}, "compute capability " + gpu.compute_capability, kMuted,
               Align::kRight);
  for (int i = 0; i < 8; ++i) {
    const Rect cell = Rect{14, 40, canvas.width() - 28, 120}.cell(i % 4, 4, i / 4, 2);
    canvas.label({cell.x, cell.y + 14}, facts[i].first, kText, Align::kLeft, ui::Font::kHeading);
    canvas.label({cell.x, cell.y + 37}, facts[i].second, kMuted, Align::kLeft);
  }
}

class IntroductionFigures : public Figures {
 public:
  void drawUnder(std::size_t section, const FigureInput& input) override {
    constexpr Launch kExample[] = {{"", 8, 128, 1000}};
    if (section == 0) drawChips();
    if (section == 1) diagram_.draw(kExample);
    if (section != 2) return;
    if (gpu_) {
      drawProperties(*gpu_);
    } else {
      ui::text("This machine has no GPU for CUDA: " + input.gpu.description +
                   ". The kernels run in an emulator instead, which checks their results but gives "
                   "no times.",
               kWarning);
    }
    drawCaption("The CPU here runs " + showAmount(std::thread::hardware_concurrency(), "thread") +
                " at once. The lessons' loops use one of them.");
  }

 private:
  LaunchDiagram diagram_;
  std::optional<GpuProperties> gpu_ = gpuProperties();
};

}  // namespace

std::unique_ptr<Figures> makeIntroductionFigures() {
  return std::make_unique<IntroductionFigures>();
}

}  // namespace metamarch::tutorial
