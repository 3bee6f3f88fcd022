// A learner's work on one exercise, kept in step with a file.
//
//   FOLDER/add.cu          the text, as it is typed
//   FOLDER/passed/add.cu   the last text that passed, for which the exercise has its tick
#pragma once

#include <filesystem>
#include <optional>

#include "app/lab/exercise.hpp"
#include "app/lab/text_buffer.hpp"

namespace metamarch::lab {

class Work {
 public:
  /// With an empty folder nothing is kept.
  Work(const Exercise& exercise, const std::filesystem::path& folder);

  TextBuffer buffer;

  /// Takes in a change to the file, as a step that can be undone, or else writes out a change to
  /// the buffer. If that fails, `trouble` says why, and the next call tries again.
  void synchronise();

  const std::filesystem::path& file() const { return file_; }
  const std::string& trouble() const { return trouble_; }

  const std::optional<std::string>& passed() const { return passed_; }
  void recordPass(std::string source);

 private:
  static void save(const std::filesystem::path& path, std::string_view text);

  std::filesystem::path file_;
  std::filesystem::path passed_file_;
  std::string on_disk_;
  std::optional<std::string> passed_;
  bool pass_unsaved_ = false;
  std::string trouble_;
};

}  // namespace metamarch::lab
