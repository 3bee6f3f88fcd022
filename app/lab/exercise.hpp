// The exercises. Each has a starting file and a solution in cuda/lab, and a chapter in docs/lab.md.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace metamarch::lab {

class Trial;

/// What an exercise asks for beside the right result.
struct Demands {
  bool coalesced = false;
  bool no_conflicts = false;
  bool busy_lanes = false;
  bool only_shuffles = false;  ///< Lanes may not share by way of memory.
};

struct Exercise {
  /// What the window draws with it, frame after frame.
  enum class Shows { kNothing, kMetaballs, kDensity };

  std::string_view name;
  std::string_view kernel;
  std::string_view parameters;
  /// Makes data, launches the kernel and checks what it wrote.
  void (*run)(Trial& trial);
  Demands demands{};
  Shows shows = Shows::kNothing;

  /// What the learner's file must define.
  std::string declaration() const;
  std::string_view startingFile() const;
  /// Free play has none.
  std::string_view solution() const;
};

/// In the order in which to take them.
std::span<const Exercise> exercises();

/// The last page, which has nothing to solve.
const Exercise& freePlay();

/// Also free play. Null if there is none of that name.
const Exercise* findExercise(std::string_view name);

/// A file of cuda/lab or app/emulator, or docs/lab.md, by its name without the folder.
std::string_view labFile(std::string_view name);

/// An answer to an exercise.
struct Submission {
  const Exercise* exercise = nullptr;
  std::string source;

  /// Where it defines what the exercise asks for, or 0.
  int kernelLine() const;
};

}  // namespace metamarch::lab
