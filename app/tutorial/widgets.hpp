// The text and controls that the tutorial's pages are made of.
#pragma once

#include <string>
#include <string_view>

#include "app/tutorial/catalog.hpp"
#include "app/tutorial/guide.hpp"
#include "app/ui/widgets.hpp"

namespace metamarch::tutorial {

void drawHeading(std::string_view words);

/// Its heading and its paragraphs, with their `code` and **strong** marks.
void drawSection(const Section& section);

/// A small line under a figure.
void drawCaption(std::string_view words);

/// What a program printed, in a box.
void drawOutput(const std::string& output);

/// Leaves room, given at 100%.
void drawGap(float height);

/// One of a row of buttons, of which the chosen one is lit. `name` is for tests.
bool drawChoice(const std::string& name, std::string_view label, bool chosen);

/// Names the widget that follows it in a group.
void drawLabelAbove(std::string_view words);

/// A label over a number that can be typed or stepped. `value` always stays valid.
void drawControl(const Control& control, int& value);

/// Goes on to the right of the last widget if this much fits there, given at 100%.
void sameLineIfRoom(float width, float gap = 6);

/// "12.3 µs"
std::string showTime(double ms);

/// "1 block", "1,024 blocks"
std::string showAmount(long long count, std::string_view thing);

}  // namespace metamarch::tutorial
