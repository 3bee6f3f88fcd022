#include "app/tutorial/guide.hpp"

#include <stdexcept>

#include "app/tutorial/sources.hpp"

namespace metamarch::tutorial {

Chapter readChapter(std::string_view name) {
  const std::string_view guide = sourceText("tutorial.md");
  const std::string heading = "\n## " + std::string(name) + ": ";
  const std::size_t start = guide.find(heading);
  if (start == std::string_view::npos) throw std::logic_error("docs/tutorial.md lacks" + heading);
  const std::vector<std::string_view> lines = splitLines(guide.substr(start + heading.size()));

  Chapter chapter{std::string(lines[0]), {Section{}}};
  bool fenced = false;
  bool in_paragraph = false;
  for (std::size_t i = 1; i < lines.size() && !lines[i].starts_with("## "); ++i) {
    const std::string_view line = lines[i];
    std::vector<Paragraph>& paragraphs = chapter.sections.back().paragraphs;
    if (line.starts_with("```")) {
      fenced = !fenced;
    } else if (fenced || line.empty()) {
      in_paragraph = false;
    } else if (line.starts_with("### ")) {
      chapter.sections.push_back({std::string(line.substr(4)), {}});
    } else if (const bool bullet = line.starts_with("- "); bullet || !in_paragraph) {
      paragraphs.push_back({std::string(line.substr(bullet ? 2 : 0)), bullet});
      in_paragraph = true;
    } else {
      (paragraphs.back().text += ' ') += line.substr(line.find_first_not_of(' '));
    }
  }
  return chapter;
}

}  // namespace metamarch::tutorial
