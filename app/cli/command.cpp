#include "app/cli/command.hpp"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace metamarch {

Option required(Option option) {
  option.required = true;
  return option;
}

Option flagOption(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option textOption(std::string names, std::string value_name, std::string help,
                  std::string& target) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& text) {
            if (text.empty()) throw UsageError("the value is empty");
            target = text;
          }};
}

double parseNumberArgument(const std::string& text, double min, double max, bool whole) {
  const char* last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data() + text.starts_with('+'), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) {
    const bool has_comma = text.find(',') != std::string::npos;
    throw UsageError("'" + text + "' is not a number" + (has_comma ? "; write it like 1.5" : ""));
  }
  if (whole) {
    if (value != std::floor(value)) throw UsageError("'" + text + "' is not a whole number");
    min = std::max<double>(min, std::numeric_limits<int>::min());
    max = std::min<double>(max, std::numeric_limits<int>::max());
  }
  if (value < min || value > max) {
    throw UsageError("must be from " + showNumber(min, 10) + " to " + showNumber(max, 10) +
                     ", not " + text);
  }
  return value;
}

std::vector<int> parseNumbersArgument(const std::string& text, char separator, std::size_t count,
                                      int min, int max, const std::string& example) {
  if (static_cast<std::size_t>(std::count(text.begin(), text.end(), separator)) + 1 != count) {
    throw UsageError("expected something like " + example + ", not '" + text + "'");
  }
  std::vector<int> numbers;
  for (const std::string& part : split(text + separator, separator)) {
    numbers.push_back(static_cast<int>(parseNumberArgument(part, min, max, true)));
  }
  return numbers;
}

std::size_t parseWordArgument(const std::string& text, const std::vector<std::string>& words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (strcasecmp(text.c_str(), words[i].c_str()) == 0) return i;
    list += (i == 0 ? "" : i + 1 < words.size() ? ", " : " or ") + words[i];
  }
  throw UsageError("must be " + list + ", not '" + text + "'");
}

std::vector<Option> joinOptions(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> all;
  for (const std::vector<Option>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace metamarch
