#include "app/tutorial/sources.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <span>

#include "base/embedded.hpp"

namespace metamarch {

std::span<const EmbeddedFile> embeddedLessonFiles();

namespace tutorial {
namespace {

/// The name of the file that a line includes with quotes, or nothing.
std::string_view includedName(std::string_view line) {
  if (!line.starts_with("#include \"")) return {};
  const std::size_t start = line.rfind('/') + 1;
  return line.substr(start, line.rfind('"') - start);
}

void collectHeaders(std::string_view name, std::vector<std::string_view>& headers) {
  for (const std::string_view line : splitLines(sourceText(name))) {
    const std::string_view header = includedName(line);
    if (header.empty() || std::count(headers.begin(), headers.end(), header) > 0) continue;
    collectHeaders(header, headers);
    headers.push_back(header);
  }
}

void appendFile(std::string& out, std::string_view name, std::string_view title) {
  out.append("\n// ==== ").append(title).append(name).append(" ====\n");
  for (const std::string_view line : splitLines(sourceText(name))) {
    if (line != "#pragma once" && includedName(line).empty()) (out += line) += '\n';
  }
}

/// The lines of the functions that are wanted, with their comments and an empty line between each
/// two.
template <class Wanted>
std::vector<std::string_view> functionsOf(std::string_view name, Wanted wanted) {
  const std::vector<std::string_view> lines = splitLines(sourceText(name));
  std::vector<std::string_view> chosen;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->find('(') == std::string_view::npos || line->find_first_of(" /#") == 0) continue;
    const auto last = std::find(line, lines.end(), "}");
    if (wanted(*line, std::string_view(line->data(), last->data()))) {
      while (line[-1].starts_with("//")) --line;
      if (!chosen.empty()) chosen.emplace_back();
      chosen.insert(chosen.end(), line, last + 1);
    }
    line = last;
  }
  return chosen;
}

/// A lesson's short program, with its headers pasted in and its setting filled in.
std::string shortProgram(const Lesson& lesson, const Values& values) {
  std::string source;
  std::vector<std::string_view> files = headersOf(lesson.program);
  files.push_back(lesson.program);
  for (const std::string_view file : files) {
    const std::vector<std::string_view> lines = splitLines(sourceText(file));
    for (const std::string_view line : std::span(lines).subspan(1)) {  // Past its title.
      const bool dropped = line == "#pragma once" || !includedName(line).empty() ||
                           line.find("namespace metamarch") != std::string_view::npos;
      if (!dropped && !(line.empty() && source.ends_with("\n\n"))) (source += line) += '\n';
    }
  }
  constexpr std::string_view kSetting = "BLOCK_SIZE";
  return source.replace(source.find(kSetting), kSetting.size(), std::to_string(values[0]));
}

/// A path as one word for the shell, on one line so that it stays inside a comment.
std::string shellWord(const std::string& path) {
  const bool plain = std::all_of(path.begin(), path.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '/';
  });
  if (plain) return path;
  std::string word = "'";
  for (const char c : path) {
    word += c == '\'' ? "'\\''" : std::string(1, c == '\n' || c == '\r' ? '?' : c);
  }
  return word + "'";
}

std::string mainFunction(const Lesson& lesson, const Values& values) {
  std::string call = std::string(lesson.function) + "(lab";
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::string name(lesson.controls[i].option);
    std::replace(name.begin(), name.end(), '-', '_');
    call += ", /*" + name + "=*/" + std::to_string(values[i]);
  }
  return R"(
int main() {
  using namespace metamarch::tutorial;
  try {
    check(cudaFree(nullptr));  // The first call starts CUDA, which is slow. Keep it out of the times.
    Lab lab;
    )" + call +
         R"();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "Failed: %s\n", error.what());
    return 1;
  }
}
)";
}

}  // namespace

std::string_view sourceText(std::string_view name) {
  return embeddedBytes(embeddedLessonFiles(), name);
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> headersOf(std::string_view name) {
  std::vector<std::string_view> headers;
  collectHeaders(name, headers);
  return headers;
}

std::vector<std::string_view> kernelLines(const Lesson& lesson) {
  const std::string_view file = lesson.program.empty() ? lesson.file : headersOf(lesson.program)[0];
  return functionsOf(file, [](std::string_view first_line, std::string_view) {
    return first_line.starts_with("__global__");
  });
}

std::vector<std::string_view> hostLines(const Lesson& lesson) {
  return functionsOf(lesson.file, [](std::string_view first_line, std::string_view body) {
    return first_line.find("OnHost(") != std::string::npos || body.find("<<<") != std::string::npos;
  });
}

std::string buildCommand(std::string_view file_name) {
  const std::filesystem::path file(file_name);
  // "./" keeps a leading dash from being an option, and lets the shell find the program.
  const std::string source = shellWord(file_name.starts_with('-') ? "." / file : file);
  const std::string program = shellWord(("." / file).replace_extension());
  return "nvcc -std=c++20 -O2 -arch=native " + source + " -o " + program + " && " + program;
}

std::string standaloneSource(const Lesson& lesson, const Values& values,
                             std::string_view file_name) {
  std::string source = "// The lesson \"" + std::string(lesson.name) +
                       "\" from metamarch's CUDA tutorial (MIT licence). Build and run it with:\n"
                       "//\n//   " +
                       buildCommand(file_name) + '\n';
  if (!lesson.program.empty()) return source + shortProgram(lesson, values);
  source +=
      "//\n// Its helpers come first. The part to read and change is at the end, under "
      "\"The lesson\".\n";
  for (const std::string_view header : headersOf(lesson.file)) appendFile(source, header, "");
  appendFile(source, lesson.file, "The lesson: ");
  return source + mainFunction(lesson, values);
}

}  // namespace tutorial
}  // namespace metamarch
