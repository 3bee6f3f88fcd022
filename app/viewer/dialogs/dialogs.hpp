// The dialogs, and the box that they are shown in.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/tutorial/tutorial_tab.hpp"
#include "app/ui/input.hpp"
#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

using Continuation = std::function<void(Studio&)>;

/// Draws Studio::dialog, if there is one.
void drawDialog(Studio& studio, const ui::Events& events);

/// A dialog's last line: buttons at the right, the last of them stressed. Returns the one that was
/// pressed, or -1.
int buttonRow(std::initializer_list<const char*> labels);

/// A progress bar, under what is being done, and a Cancel button. Returns whether that was pressed.
bool drawProgress(std::string_view stage, double share);

/// Shows nothing for a volume, which has a grid of its own.
void samplesField(const Document& document, int& samples);

struct Answer {
  const char* label;
  Continuation then;  ///< Runs once the dialog has closed. May be empty.
};

/// A question with three answers, the last of them the usual one.
std::shared_ptr<Dialog> question(std::string title, std::string text,
                                 std::array<Answer, 3> answers);

/// In the order of MeshFormat.
inline constexpr std::array kMeshExtensions{".ply", ".stl", ".obj", ".glb", ".3mf"};

struct FileRequest {
  std::string title;
  const char* verb = "Open";
  std::filesystem::path start;  ///< A folder, or when writing the file to suggest.
  /// When writing, what the name may end in. A name that does not gets the extension of `start`.
  std::vector<std::string> extensions{};
  /// The files that a name stands for, if they may be other than itself.
  std::function<std::vector<std::filesystem::path>(const std::filesystem::path&)> outputs{};
  std::function<void(Studio&, const std::filesystem::path&)> then;
};

std::shared_ptr<Dialog> fileChooser(FileRequest request);

/// Where a chooser starts: beside the document's file or the latest one, or else in the working
/// directory. With an extension, it ends in a file named after the document.
std::filesystem::path suggestPath(const Studio& studio, const std::string& extension = {});

/// Replaces the document, without asking. Where a file does not say how it is to be read, it asks
/// that.
std::shared_ptr<Dialog> openingDialog(const std::string& name, const ReadOptions& options = {});
/// Reads the data on show again with other options, and keeps the view of it.
std::shared_ptr<Dialog> reopeningDialog(const Document& document, const InputOptions& options);
std::shared_ptr<Dialog> exportDialog();
std::shared_ptr<Dialog> pictureDialog(const Document& document);
std::shared_ptr<Dialog> lessonDialog(const Studio& studio, const tutorial::LessonFile& file);
/// Asks where the lab's free play should export to.
std::shared_ptr<Dialog> densityDialog(const Studio& studio,
                                      std::function<void(const std::filesystem::path&)> then);

}  // namespace metamarch::viewer
