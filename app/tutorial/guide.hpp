// The text of the lessons and the exercises. It is read from docs/tutorial.md and docs/lab.md,
// which are compiled in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/lab/exercise.hpp"

namespace metamarch::tutorial {

struct Paragraph {
  std::string text;  ///< On one line, with its `code` and **strong** marks.
  bool bullet = false;
};

struct Section {
  std::string heading;  ///< Empty for a chapter's first section.
  std::vector<Paragraph> paragraphs;
};

struct Chapter {
  std::string title;
  std::vector<Section> sections;
};

/// The name of the chapter that comes before the lessons.
inline constexpr std::string_view kIntroduction = "Start";

/// The chapter headed "## NAME: TITLE", without its fenced blocks, which are for the terminal.
Chapter readChapter(std::string_view name);
Chapter readChapter(const lab::Exercise& exercise);

/// For a terminal: without marks, in lines of 80 columns, with an empty one after each paragraph.
std::string asPlainText(const Section& section);

}  // namespace metamarch::tutorial
