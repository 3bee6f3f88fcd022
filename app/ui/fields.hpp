// Labelled values, one to a line, with the labels in a column. Each returns whether it changed its
// value, which then is finite and within range. A label that starts with "##" is not shown.
#pragma once

#include <string>
#include <string_view>

#include "app/ui/numbers.hpp"
#include "app/ui/widgets.hpp"
#include "metamarch/types.hpp"

namespace metamarch::ui {

/// Draws a label, and leaves the rest of the line to the next widget.
void fieldLabel(const char* label);

void readout(const char* label, std::string_view value, ImU32 tint = color::kText);

/// Ctrl and a click turn it into a text field.
bool slider(const char* label, double& value, const Range& range, std::string_view tip);
/// A number to drag, or to click and type as readNumber reads it. It fills the line.
bool number(const char* label, double& value, const Range& range, std::string_view tip);
/// The same with no label, reported as `name`.
bool numberBox(const std::string& name, double& value, const Range& range, float width,
               std::string_view tip);
bool wholeNumber(const char* label, int& value, int min, int max, std::string_view tip);
/// Its parts are reported as "label/x", "label/y" and "label/z".
bool vector(const char* label, Vec3& value, const Range& range, std::string_view tip);
/// A few swatches, reported as "label/0" and so on, and a button for any other colour.
bool colorField(const char* label, Color& value, std::span<const Color> swatches,
                std::string_view tip);
bool textField(const char* label, std::string& value, const std::string& hint = {},
               ImGuiInputTextFlags flags = 0);

/// A disc of colour, with a rim that keeps a dark one visible.
void drawSwatch(ImVec2 centre, float radius, Color fill);

}  // namespace metamarch::ui
