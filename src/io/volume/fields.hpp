// The named fields of a text header.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/failure.hpp"
#include "io/text.hpp"

namespace metamarch::io {

/// Names match whatever their case and spacing, so "data file" finds "DataFile".
class Fields {
 public:
  void set(std::string_view name, std::string_view value) { values_[keyOf(name)] = trim(value); }

  std::optional<std::string_view> find(std::string_view name) const {
    const auto found = values_.find(keyOf(name));
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  std::string_view require(std::string_view name) const {
    const std::optional<std::string_view> value = find(name);
    if (!value) fail("the header has no " + quote(name) + "; it may be truncated");
    return *value;
  }

  std::int64_t integer(std::string_view name, std::int64_t fallback) const {
    return find(name) ? parseInteger(*find(name), quote(name)) : fallback;
  }

  /// As many numbers as `fallback` has.
  std::vector<double> numbers(std::string_view name, const std::vector<double>& fallback) const {
    return find(name) ? parseNumbers(*find(name), fallback.size(), quote(name)) : fallback;
  }

 private:
  std::map<std::string, std::string_view> values_;
};

}  // namespace metamarch::io
