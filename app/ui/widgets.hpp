// Text, buttons and lists in the theme's style. Each widget is reported to tests under its label.
//
// ImGui reads "##" in a label and "%" in a format as commands. So text that a user wrote goes only
// to the parameters here that are a std::string_view, which are drawn as they are.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/ui/theme.hpp"

namespace metamarch::ui {

/// Sets a font until the end of the scope.
class WithFont {
 public:
  explicit WithFont(Font which);
  WithFont(const WithFont&) = delete;
  WithFont& operator=(const WithFont&) = delete;
  ~WithFont() { ImGui::PopFont(); }
};

/// Greys out widgets until the end of the scope.
class DisabledIf {
 public:
  explicit DisabledIf(bool disabled) { ImGui::BeginDisabled(disabled); }
  DisabledIf(const DisabledIf&) = delete;
  DisabledIf& operator=(const DisabledIf&) = delete;
  ~DisabledIf() { ImGui::EndDisabled(); }
};

inline constexpr float kTooltipDelay = 0.45F;  ///< Seconds.

/// Explains the last widget, once the mouse has rested on it. Empty text shows nothing.
void tooltip(std::string_view text);

/// A note that floats under the last widget.
void callout(std::string_view text, ImU32 tint);

/// A paragraph that wraps at the window's edge.
void text(std::string_view words, ImU32 tint = color::kText, Font face = Font::kBody);
/// A small, quiet paragraph.
void note(std::string_view words, ImU32 tint = color::kMuted);
void drawText(ImVec2 corner, ImU32 tint, std::string_view words);
ImVec2 sizeOfText(std::string_view words);

/// A heading, with a rule above it unless it is the window's first.
void section(const char* title);

/// The width of each of `count` widgets that share the rest of the line.
float shareOfLine(int count);

enum class Emphasis { kQuiet, kNormal, kPrimary };

/// A width of 0 fits the label. An icon may come before the label, which is what tests look for.
bool button(const char* label, std::string_view tip, float width = 0,
            Emphasis emphasis = Emphasis::kNormal, const char* icon = nullptr);
bool iconButton(const char* icon, const char* name, std::string_view tip,
                Emphasis emphasis = Emphasis::kQuiet);
bool checkbox(const char* label, bool& value, std::string_view tip);

/// A row of buttons of which at most one is on, in `columns` columns if that is not 0. Each is
/// reported as "name/label". Labels are shown with a capital, unless they are symbols.
bool segmented(const char* name, std::span<const char* const> labels, int& chosen,
               std::string_view tip, int columns = 0, bool capitals = true);

template <typename Enum>
bool segmentedEnum(const char* name, std::span<const char* const> labels, Enum& value,
                   std::string_view tip, int columns = 0) {
  int chosen = static_cast<int>(value);
  const bool changed = segmented(name, labels, chosen, tip, columns);
  value = static_cast<Enum>(chosen);
  return changed;
}

/// A row of a list or a menu, with its text `indent` pixels in. A width of 0 fills the line.
bool listRow(int id, std::string_view words, bool selected, float indent = 0, float width = 0,
             ImU32 tint = color::kText);

}  // namespace metamarch::ui
