// What a command is. Options are plain values here, so that only parser.cpp compiles CLI11.
#pragma once

#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace metamarch {

/// A wrong command line, which gives exit status 2. Any other exception gives 1.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Option {
  std::string names;       ///< "--samples", "-o,--output", or "INPUT" for a positional argument.
  std::string value_name;  ///< "N", or empty for a flag.
  std::string help;
  /// Takes the value. May throw UsageError, to which the parser adds the option's name.
  std::function<void(const std::string&)> set;
  bool required = false;
};

class Command {
 public:
  virtual ~Command() = default;

  /// The options, which store their values in this object.
  virtual std::vector<Option> options() = 0;

  /// Fails by throwing.
  virtual void run() = 0;
};

/// A line of the table in main.cpp.
struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

Option required(Option option);
Option flagOption(std::string names, std::string help, bool& target);
Option textOption(std::string names, std::string value_name, std::string help, std::string& target);

/// A finite number from `min` to `max`. Throws UsageError.
double parseNumberArgument(const std::string& text, double min, double max, bool whole);

/// Whole numbers with `separator` between them, as in "1920x1080". Throws UsageError, which shows
/// `example`, unless there are `count` of them.
std::vector<int> parseNumbersArgument(const std::string& text, char separator, std::size_t count,
                                      int min, int max, const std::string& example);

/// The place of `text` among `words`, in any letter case. Throws UsageError.
std::size_t parseWordArgument(const std::string& text, const std::vector<std::string>& words);

/// `target` is a number or a std::optional of one. Integer types take whole numbers only.
template <class Target>
Option numberOption(std::string names, std::string value_name, std::string help, Target& target,
                    double min = std::numeric_limits<double>::lowest(),
                    double max = std::numeric_limits<double>::max()) {
  using Number = typename decltype(std::optional(target))::value_type;
  return {std::move(names), std::move(value_name), std::move(help),
          [&target, min, max](const std::string& text) {
            target = static_cast<Number>(
                parseNumberArgument(text, min, max, std::is_integral_v<Number>));
          }};
}

/// Sets `target` to the value beside the word that was given.
template <class Target>
Option choiceOption(
    std::string names, std::string help, Target& target,
    std::initializer_list<std::pair<const char*, std::type_identity_t<Target>>> choices) {
  std::vector<std::string> words;
  std::vector<Target> values;
  std::string value_name;
  for (const auto& [word, value] : choices) {
    words.emplace_back(word);
    values.push_back(value);
    value_name += (value_name.empty() ? "" : "|") + words.back();
  }
  return {std::move(names), value_name, std::move(help),
          [&target, words, values](const std::string& text) {
            target = values[parseWordArgument(text, words)];
          }};
}

/// The lists one after another.
std::vector<Option> joinOptions(std::initializer_list<std::vector<Option>> lists);

}  // namespace metamarch
