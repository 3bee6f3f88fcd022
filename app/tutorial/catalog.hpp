// The lessons and their settings, as the command line and the tab both offer them.
#pragma once

#include <climits>
#include <span>
#include <string_view>
#include <vector>

namespace metamarch::tutorial {

enum class LessonId {
  kHello,
  kVectorAdd,
  kPinnedMemory,
  kGrid2d,
  kDotProduct,
  kBlockSize,
  kComplexComputation,
  kMarchingCubes,
};

struct Control {
  enum class Steps {
    kByOne,
    kDoubling,     ///< The buttons halve and double it, but any value will do.
    kPowersOfTwo,  ///< No other value will do.
  };

  std::string_view option;  ///< On the command line, without its dashes.
  std::string_view label;
  int initial;
  int min;
  int max;
  Steps steps = Steps::kByOne;
  int most_emulated = INT_MAX;  ///< Keeps a run in the emulator to about a second.
};

/// One for each of a lesson's controls, in their order.
using Values = std::vector<int>;

/// Bytes.
struct Footprint {
  double host = 0;
  double device = 0;
};

struct Lesson {
  LessonId id;
  std::string_view name;
  std::string_view file;      ///< In cuda/tutorial.
  std::string_view function;  ///< In that file. It takes a Lab and then the values.
  std::vector<Control> controls;
  /// The memory needed for a value of the first control. Null if it is always small.
  Footprint (*footprint)(double size) = nullptr;

  std::string_view program{};  ///< A short file to save in place of the lesson's own.

  Values initialValues() const;
  Values forEmulator(Values values) const;
};

/// In the order of LessonId.
std::span<const Lesson> lessons();

/// Null if there is none of that name.
const Lesson* findLesson(std::string_view name);

}  // namespace metamarch::tutorial
