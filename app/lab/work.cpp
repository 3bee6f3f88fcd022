#include "app/lab/work.hpp"

#include "app/lab/source.hpp"
#include "metamarch/io.hpp"

namespace metamarch::lab {

Work::Work(const Exercise& exercise, const std::filesystem::path& folder)
    : buffer(std::string(exercise.startingFile())), on_disk_(buffer.text()) {
  if (folder.empty()) return;
  const std::string name = std::string(exercise.name) + ".cu";
  file_ = folder / name;
  passed_file_ = folder / "passed" / name;
  try {
    if (std::filesystem::exists(passed_file_)) passed_ = readSource(passed_file_);
    if (std::filesystem::exists(file_)) buffer = TextBuffer(on_disk_ = readSource(file_));
  } catch (const std::exception& error) {
    trouble_ = error.what();
  }
}

void Work::synchronise() {
  if (file_.empty()) return;
  try {
    // A file that cannot be read is not written over. One that is empty is probably being saved.
    const bool exists = std::filesystem::exists(file_);
    if (const std::string text = exists ? readSource(file_) : "";
        !text.empty() && text != on_disk_) {
      buffer.replaceAll(on_disk_ = text);
    } else if (!exists || buffer.text() != on_disk_) {
      save(file_, buffer.text());
      on_disk_ = buffer.text();
    }
    if (pass_unsaved_) save(passed_file_, passed_.value_or(""));
    pass_unsaved_ = false;
    trouble_.clear();
  } catch (const std::exception& error) {
    trouble_ = error.what();
  }
}

void Work::recordPass(std::string source) {
  passed_ = std::move(source);
  pass_unsaved_ = true;
  synchronise();
}

void Work::save(const std::filesystem::path& path, std::string_view text) {
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(path.parent_path(), reported_by_the_write);
  writeFile(path, text);
}

}  // namespace metamarch::lab
