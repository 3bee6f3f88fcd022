// The colours, spacing and fonts of the interface.
#pragma once

#include <imgui.h>

namespace metamarch::ui {

constexpr ImU32 rgb(unsigned hex, unsigned alpha = 255) {
  return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}

namespace color {
inline constexpr ImU32 kBar = rgb(0x121318);
inline constexpr ImU32 kPanel = rgb(0x191b21);
inline constexpr ImU32 kControl = rgb(0x272a33);
inline constexpr ImU32 kHovered = rgb(0x343844);
inline constexpr ImU32 kText = rgb(0xe8eaf0);
inline constexpr ImU32 kMuted = rgb(0x969cad);
inline constexpr ImU32 kAccent = rgb(0x6c9bff);
inline constexpr ImU32 kAccentFill = rgb(0x3d68d9);
inline constexpr ImU32 kGood = rgb(0x5fd38d);
inline constexpr ImU32 kWarning = rgb(0xffc15e);
inline constexpr ImU32 kError = rgb(0xff7a7a);
inline constexpr ImU32 kAxes[] = {rgb(0xff5c6c), rgb(0x6fdc6f), rgb(0x5c9dff)};
}  // namespace color

enum class Font { kBody, kStrong, kSmall, kHeading, kCode };

/// Styles the current context for a display scale (1.5 at 150%), and loads its fonts at that size.
/// Call it between frames, and then Painter::uploadFonts.
void applyTheme(float scale);

ImFont* font(Font which);

/// A length given at 100%, in whole pixels at the theme's scale.
float px(float length);

}  // namespace metamarch::ui
