// A surface for the tutorial's figures. Its lengths are pixels at 100%, from its top left corner.
#pragma once

#include <imgui.h>

#include <initializer_list>
#include <string_view>

#include "app/ui/theme.hpp"

namespace metamarch::tutorial {

/// The same thing has the same colour in every figure.
inline constexpr ImU32 kHostColor = ui::color::kWarning;
inline constexpr ImU32 kDeviceColor = ui::color::kGood;
inline constexpr ImU32 kCopyColor = ui::rgb(0xc59bff);

/// `from` at 0, and `to` at 1.
ImU32 blend(ImU32 from, ImU32 to, float share);

/// A colour as a tint of the canvas's ground.
inline ImU32 tint(ImU32 color, float share) {
  return blend(ui::color::kBar, color, share);
}

struct Rect {
  float x, y, width, height;

  float right() const { return x + width; }
  float bottom() const { return y + height; }
  ImVec2 at(float across, float down) const { return {x + across * width, y + down * height}; }
  ImVec2 centre() const { return at(0.5F, 0.5F); }
  Rect shrunk(float by) const { return {x + by, y + by, width - 2 * by, height - 2 * by}; }
  /// One of columns x rows equal parts.
  Rect cell(int column, int columns, int row = 0, int rows = 1) const;
};

enum class Align { kLeft, kCentre, kRight };

class Canvas {
 public:
  /// Takes room in the current window: all of its width, unless `width` is given.
  Canvas(const char* name, float height, float width = 0);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  /// What a canvas made now would have.
  static float availableWidth();

  Rect bounds() const { return {0, 0, size_.x, size_.y}; }
  float width() const { return size_.x; }

  void box(Rect rect, ImU32 color, float rounding = 3);
  void frame(Rect rect, ImU32 color, float thickness = 1, float rounding = 3);
  void line(ImVec2 from, ImVec2 to, ImU32 color, float thickness = 1);
  void arrow(ImVec2 from, ImVec2 to, ImU32 color, float thickness = 1.5F);
  void dot(ImVec2 centre, float radius, ImU32 color);
  /// A convex polygon, wound either way.
  void polygon(std::initializer_list<ImVec2> corners, ImU32 color);
  /// `at` is halfway up the text.
  void label(ImVec2 at, std::string_view words, ImU32 color, Align align = Align::kCentre,
             ui::Font font = ui::Font::kSmall);
  /// A box with its label, if that fits.
  void tile(Rect rect, ImU32 fill, std::string_view words, ImU32 color = ui::color::kText,
            ui::Font font = ui::Font::kSmall);
  float widthOf(std::string_view words, ui::Font font = ui::Font::kSmall) const;

  ImVec2 mouse() const;
  bool hovers(Rect rect) const;
  bool clicks(Rect rect) const;
  /// Whether the button is down, and went down in the rectangle.
  bool drags(Rect rect) const;
  /// Names a part for tests.
  void report(std::string_view name, Rect rect) const;

 private:
  ImVec2 toScreen(ImVec2 point) const;
  bool holds(Rect rect, ImVec2 screen_point) const;

  float scale_;
  ImDrawList* list_;
  ImVec2 origin_;
  ImVec2 size_;
  bool hovered_;
  bool held_;
};

}  // namespace metamarch::tutorial
