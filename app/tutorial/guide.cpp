#include "app/tutorial/guide.hpp"

#include <sstream>
#include <stdexcept>

#include "app/tutorial/sources.hpp"

namespace metamarch::tutorial {
namespace {

Chapter findChapter(std::string_view guide, std::string_view name) {
  const std::string heading = "\n## " + std::string(name) + ": ";
  const std::size_t start = guide.find(heading);
  if (start == std::string_view::npos) throw std::logic_error("the guide lacks" + heading);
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

}  // namespace

Chapter readChapter(std::string_view name) {
  return findChapter(sourceText("tutorial.md"), name);
}

Chapter readChapter(const lab::Exercise& exercise) {
  return findChapter(lab::labFile("lab.md"), exercise.name);
}

std::string asPlainText(const Section& section) {
  std::string plain = section.heading.empty() ? "" : section.heading + "\n\n";
  for (const Paragraph& paragraph : section.paragraphs) {
    std::string text = (paragraph.bullet ? "- " : "") + paragraph.text;
    std::erase(text, '`');
    for (std::size_t mark = 0; (mark = text.find("**")) != std::string::npos;) text.erase(mark, 2);
    std::istringstream words(text);
    std::size_t column = 0;
    for (std::string word; words >> word; column += word.size() + 1) {
      if (column + word.size() > 80) column = 0, plain += '\n';
      (plain += column > 0 ? " " : "") += word;
    }
    plain += "\n\n";
  }
  return plain;
}

}  // namespace metamarch::tutorial
