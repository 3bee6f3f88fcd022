#include "app/tutorial/sources.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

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

std::vector<std::string_view> kernelLines(std::string_view name) {
  const std::vector<std::string_view> lines = splitLines(sourceText(name));
  std::vector<std::string_view> kernels;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!line->starts_with("__global__")) continue;
    auto first = line;
    while (first[-1].starts_with("//")) --first;
    if (!kernels.empty()) kernels.emplace_back();
    kernels.insert(kernels.end(), first, std::find(line, lines.end(), "}") + 1);
  }
  return kernels;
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
                       buildCommand(file_name) +
                       "\n//\n// Its helpers come first. The part to read and change is at the "
                       "end, under \"The lesson\".\n";
  for (const std::string_view header : headersOf(lesson.file)) appendFile(source, header, "");
  appendFile(source, lesson.file, "The lesson: ");
  return source + mainFunction(lesson, values);
}

}  // namespace tutorial
}  // namespace metamarch
