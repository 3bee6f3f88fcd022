// How the library reports failure, and what it warns of.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace metamarch {

/// Something that the caller can set. Each front end has its own name for it.
enum class Parameter {
  kLevel,
  kInside,
  kSamples,
  kCell,
  kBounds,
  kRadius,
  kSpacing,
  kOrigin,
  kFrames,
  kDims,
  kSampleType,
  kColumns,
  kDecimalMark,
  kMethod,
  kLabels,
  kSmooth,
  kUnknown,
  kArray,
  kSurface,
  kProbe,
  kAttributes,
};

/// A parameter that may settle a problem.
struct Remedy {
  Parameter parameter{};
  std::string example{};  ///< A value to try, such as "2,3,4", or empty.
  bool operator==(const Remedy&) const = default;
};

/// Something that the user should know of, though the work went on.
struct Warning {
  Warning(std::string message, std::vector<Remedy> ways = {})
      : text(std::move(message)), remedies(std::move(ways)) {}

  std::string text;
  std::vector<Remedy> remedies;
  bool operator==(const Warning&) const = default;
};

/// Every failure is thrown as an Error. what() names the cause and is fit to show to a user.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    kInvalidInput,  ///< A file, source or option is wrong.
    kIo,            ///< A file could not be read or written.
    kTooLarge,      ///< Past a stated limit, or out of host or GPU memory. A smaller size may work.
    kDevice,        ///< There is no usable GPU, or a CUDA call failed.
  };

  Error(Kind kind, const std::string& message, std::vector<Remedy> remedies = {})
      : std::runtime_error(message), kind_(kind), remedies_(std::move(remedies)) {}

  Kind kind() const noexcept { return kind_; }
  const std::vector<Remedy>& remedies() const noexcept { return remedies_; }

  /// The same error, with "PLACE: " before its message.
  Error at(const std::string& place) const { return {kind_, place + ": " + what(), remedies_}; }

 private:
  Kind kind_;
  std::vector<Remedy> remedies_;
};

/// For a Progress function to throw. The library passes it on, like any other exception.
struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace metamarch
