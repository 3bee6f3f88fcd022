#include "app/tutorial/figures/figures.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/figures/launch_diagram.hpp"
#include "app/tutorial/figures/plot.hpp"
#include "app/tutorial/widgets.hpp"
#include "app/ui/test_report.hpp"
#include "cuda/tutorial/launch.hpp"

namespace metamarch::tutorial {
namespace {

using enum Launch::Mapping;

/// A page whose first figure is the launch diagram.
class LaunchFigures : public Figures {
 public:
  using Launches = std::vector<Launch> (*)(const Values& values);

  explicit LaunchFigures(Launches launches, LaunchDiagram diagram = LaunchDiagram())
      : launches_(launches), diagram_(diagram) {}

  void drawUnder(std::size_t section, const FigureInput& input) override {
    if (section == 0) diagram_.draw(launches_(input.values));
  }

 private:
  Launches launches_;
  LaunchDiagram diagram_;
};

std::vector<Launch> helloLaunches(const Values& v) {
  static constexpr std::string_view kLetters[] = {"H", "E", "L", "L", "O", "space",
                                                  "W", "O", "R", "L", "D", "!"};
  static constexpr std::string_view kSums[] = {"H + 15 = W",   "e + 10 = o", "l + 6 = r",
                                               "l + 0 = l",    "o − 11 = d", "space + 1 = !",
                                               "end + 0 = end"};
  return {{"Print a character each", 1, v[0], std::size(kLetters), kThreadEach, kLetters},
          {"Add an offset each", 1, 7, std::size(kSums), kThreadEach, kSums}};
}

std::vector<Launch> vectorAddLaunches(const Values& v) {
  return {{"N blocks of one thread", v[0], 1, v[0]},
          {"One block of N threads", 1, v[0], v[0]},
          {"Blocks and threads", blocksFor(v[0], v[1]), v[1], v[0]},
          {"Grid-stride loop", strideBlocksFor(v[0], v[1]), v[1], v[0], kGridStride}};
}

std::vector<Launch> pinnedLaunches(const Values& v) {
  return {{"", v[1], v[2], v[0], kGridStride}};
}

std::vector<Launch> blockSizeLaunches(const Values& v) {
  return {{"", blocksFor(v[0], v[1]), v[1], v[0]}};
}

std::vector<Launch> complexLaunches(const Values& v) {
  const int n = 1 << v[0];
  return {{"A thread for each i", n / 256 + 1, 256, n},
          {"A block for each i", n, 256, n, kBlockEach}};
}

class PinnedFigures : public LaunchFigures {
 public:
  PinnedFigures() : LaunchFigures(pinnedLaunches) {}

  void drawUnder(std::size_t section, const FigureInput& input) override {
    if (section == 0) drawRoutes();
    LaunchFigures::drawUnder(section, input);
  }

 private:
  static void drawRoutes() {
    using ui::color::kText;
    Canvas canvas("tutorial/routes", 128);
    const auto station = [&](int place, int row, const char* name, ImU32 color) {
      const Rect box = Rect{130, 10, canvas.width() - 120, 108}.cell(place, 3, row, 2);
      const Rect tile{box.x, box.y + 10, 126, 34};
      canvas.tile(tile, tint(color, 0.25F), name, kText, ui::Font::kBody);
      return tile;
    };
    const auto link = [&](Rect from, Rect to, const char* name, ImU32 color) {
      const float y = from.centre().y + 4;
      canvas.arrow({from.right() + 6, y - 4}, {to.x - 6, y - 4}, color);
      canvas.arrow({to.x - 6, y + 4}, {from.right() + 6, y + 4}, color);
      canvas.label({(from.right() + to.x) / 2, y - 29}, name, color);
    };
    canvas.label({14, 37}, "Explicit copies", kText, Align::kLeft, ui::Font::kStrong);
    const Rect memory = station(1, 0, "Device memory", kDeviceColor);
    link(station(0, 0, "Host memory", kHostColor), memory, "cudaMemcpy", kCopyColor);
    link(memory, station(2, 0, "Kernel", kDeviceColor), "very fast", kDeviceColor);
    canvas.label({14, 91}, "In place", kText, Align::kLeft, ui::Font::kStrong);
    link(station(0, 1, "Pinned memory", kHostColor), station(2, 1, "Kernel", kDeviceColor),
         "every read and write crosses the bus", kCopyColor);
  }
};

class BlockSizeFigures : public LaunchFigures {
 public:
  BlockSizeFigures() : LaunchFigures(blockSizeLaunches) {}

  std::vector<Values> drawWithResults(const FigureInput& input) override {
    constexpr int kSteps = std::bit_width<unsigned>(kMaxBlockSize) - 1;
    const auto show_threads = [](int step) { return std::to_string(1 << step); };
    const auto show_count = [](double n) {
      return n >= 1e6   ? text("%.4g M", n / 1e6)
             : n >= 1e3 ? text("%.4g k", n / 1e3)
                        : text("%g", n);
    };
    Series blocks{"Blocks", ui::color::kAccent}, warps{"Warps", kCopyColor};
    for (int step = 0; step <= kSteps; ++step) {
      const double launched = blocksFor(input.values[0], 1 << step);
      blocks.points.emplace_back(step, launched);
      warps.points.emplace_back(step, launched * blocksFor(1 << step, kWarpSize));
    }
    Series times{"Kernel", kDeviceColor};
    if (!input.reports.empty()) {
      for (const Result& result : input.reports.back().results) {
        if (!result.on_device || result.compute <= 0) continue;
        times.points.emplace_back(std::countr_zero<unsigned>(result.threads), result.compute);
      }
    }
    drawPlot(
        {"Launched", "Threads in a block", 0, kSteps, show_threads, show_count, {warps, blocks}},
        Canvas::availableWidth() / 2 - 3);
    ImGui::SameLine();
    drawPlot({"Measured",
              "Threads in a block",
              0,
              kSteps,
              show_threads,
              showTime,
              {times},
              input.gpu.available ? "Press Run."
                                  : "There is no GPU to measure, and the emulator keeps no time."});
    return {};
  }
};

class ComplexFigures : public LaunchFigures {
 public:
  ComplexFigures() : LaunchFigures(complexLaunches, LaunchDiagram(0, 0)) {}

  std::vector<Values> drawWithResults(const FigureInput& input) override {
    constexpr int kFirst = 2;
    const int last = std::max(input.values[0], 10);
    drawTimes(input.reports, kFirst, last);
    const bool sweep = ui::button(text("Run every k from %d to %d", kFirst, last).c_str(), "");
    ui::reportWidget("tutorial/sweep");
    ImGui::SameLine(0, ui::px(10));
    ImGui::TextDisabled("Each run adds its points. Device times include allocation and copies.");
    std::vector<Values> runs;
    for (int k = kFirst; sweep && k <= last; ++k) runs.push_back({k});
    return runs;
  }

 private:
  static void drawTimes(std::span<const Report> reports, int first, int last) {
    std::vector<Series> series{{"Host", kHostColor},
                               {"Plain kernel", kCopyColor},
                               {"Four sums", kDeviceColor},
                               {"A block for each i", ui::color::kAccent}};
    std::vector<std::map<int, double>> latest(series.size());
    for (const Report& report : reports) {
      std::size_t kernel = 0;  // They run in the order of the series.
      for (const Result& result : report.results) {
        const int k = report.values[0];
        const std::size_t line = result.on_device ? ++kernel : 0;
        if (result.total() > 0) latest[line][k] = result.total();
        first = std::min(first, k);
        last = std::max(last, k);
      }
    }
    for (std::size_t i = 0; i < series.size(); ++i) {
      series[i].points.assign(latest[i].begin(), latest[i].end());
    }
    ui::reportNumber("tutorial/host/points", static_cast<double>(latest[0].size()));
    drawPlot({"Time against k", "Exponent k", first, last, [](int k) { return std::to_string(k); },
              showTime, series, "Press Run, or run every k with the button below."});
  }
};

}  // namespace

std::unique_ptr<Figures> makeFigures(LessonId lesson) {
  switch (lesson) {
    case LessonId::kHello:
      return std::make_unique<LaunchFigures>(helloLaunches);
    case LessonId::kVectorAdd:
      return std::make_unique<LaunchFigures>(vectorAddLaunches, LaunchDiagram(2));
    case LessonId::kPinnedMemory:
      return std::make_unique<PinnedFigures>();
    case LessonId::kGrid2d:
      return makeGridFigures();
    case LessonId::kDotProduct:
      return makeTreeFigures();
    case LessonId::kBlockSize:
      return std::make_unique<BlockSizeFigures>();
    case LessonId::kComplexComputation:
      return std::make_unique<ComplexFigures>();
    case LessonId::kMarchingCubes:
      break;
  }
  return makeMarchingFigures();
}

}  // namespace metamarch::tutorial
