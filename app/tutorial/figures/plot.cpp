#include "app/tutorial/figures/plot.hpp"

#include <algorithm>
#include <cmath>

#include "app/tutorial/canvas.hpp"

namespace metamarch::tutorial {
namespace {

using namespace ui::color;

struct Axes {
  const Plot& plot;
  Rect area;
  int low_decade = 100;
  int high_decade = -100;

  ImVec2 place(int x, double y) const {
    return area.at(static_cast<float>(x - plot.first_x) / (plot.last_x - plot.first_x),
                   static_cast<float>(high_decade - std::log10(y)) / (high_decade - low_decade));
  }
};

void drawAxes(Canvas& canvas, const Axes& axes) {
  const Plot& plot = axes.plot;
  const int y_step = (axes.high_decade - axes.low_decade) / 9 + 1;
  for (int decade = axes.low_decade; decade <= axes.high_decade; decade += y_step) {
    const double y = std::pow(10.0, decade);
    const ImVec2 left = axes.place(plot.first_x, y);
    canvas.line(left, axes.place(plot.last_x, y), kControl);
    canvas.label({left.x - 10, left.y}, plot.show_y(y), kMuted, Align::kRight);
  }
  const int x_step = static_cast<int>(26 * (plot.last_x - plot.first_x) / axes.area.width) + 1;
  for (int x = plot.first_x; x <= plot.last_x; x += x_step) {
    const float across = axes.place(x, 1).x;
    canvas.line({across, axes.area.y}, {across, axes.area.bottom()}, tint(kControl, 0.5F));
    canvas.label({across, axes.area.bottom() + 14}, plot.show_x(x), kMuted);
  }
  canvas.label({axes.area.centre().x, axes.area.bottom() + 32}, plot.x_title, kMuted);
}

void drawSeries(Canvas& canvas, const Axes& axes, const Series& series) {
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const auto [x, y] = series.points[i];
    const ImVec2 at = axes.place(x, y);
    if (i > 0) {
      canvas.line(axes.place(series.points[i - 1].first, series.points[i - 1].second), at,
                  series.color, 2);
    }
    canvas.dot(at, 3.5F, series.color);
    if (canvas.hovers(Rect{at.x, at.y, 0, 0}.shrunk(-8))) {
      ImGui::SetTooltip("%s at %s: %s", series.name, axes.plot.show_x(x).c_str(),
                        axes.plot.show_y(y).c_str());
    }
  }
}

}  // namespace

void drawPlot(const Plot& plot, float width) {
  Canvas canvas(plot.title, 256, width);
  canvas.label({14, 18}, plot.title, kText, Align::kLeft, ui::Font::kStrong);
  Axes axes{plot, {66, 44, canvas.width() - 90, 166}};
  float legend = canvas.width() - 14;
  for (auto series = plot.series.rbegin(); series != plot.series.rend(); ++series) {
    if (series->points.empty()) continue;
    canvas.label({legend, 18}, series->name, series->color, Align::kRight);
    legend -= canvas.widthOf(series->name) + 24;
    canvas.dot({legend + 16, 18}, 3.5F, series->color);
    for (const auto& [x, y] : series->points) {
      const int decade = static_cast<int>(std::floor(std::log10(y)));
      axes.low_decade = std::min(axes.low_decade, decade);
      axes.high_decade = std::max(axes.high_decade, decade + 1);
    }
  }
  if (axes.low_decade > axes.high_decade) {
    return canvas.label(canvas.bounds().centre(), plot.if_empty, kMuted, Align::kCentre,
                        ui::Font::kBody);
  }
  drawAxes(canvas, axes);
  for (const Series& series : plot.series) drawSeries(canvas, axes, series);
}

}  // namespace metamarch::tutorial
