#include "io/particles/wanted_arrays.hpp"

#include <algorithm>
#include <optional>

#include "io/particles/column_roles.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

/// The name of the vector whose parts these three are, if they are.
std::optional<std::string> vectorOf(std::span<const std::string_view> three) {
  std::array<std::string, 3> keys;
  for (int i = 0; i < 3; ++i) keys[i] = keyOf(withoutUnit(three[i]));
  if (keys == std::array<std::string, 3>{"u", "v", "w"}) return "velocity";
  if (keys[0].size() < 2) return std::nullopt;
  const std::string stem = keys[0].substr(0, keys[0].size() - 1);
  for (const std::string_view parts : {"xyz", "012", "123"}) {
    if (keys != std::array{stem + parts[0], stem + parts[1], stem + parts[2]}) continue;
    if (stem == "v") return "velocity";
    std::string_view name = withoutUnit(three[0]);
    name = name.substr(0, name.find_last_of("xX01"));
    return std::string(name.substr(0, name.find_last_not_of(" _.:-([") + 1));
  }
  return std::nullopt;
}

}  // namespace

bool WantedArrays::matches(std::string_view name, std::string_view array) {
  const std::string word = lowerCase(trim(name));
  return word == "all" || word == lowerCase(array) || word == lowerCase(withoutUnit(array)) ||
         (isOneOf(word, "velocity v") &&
          isOneOf(keyOf(array), "velocity velocities vel velo v particlevelocity"));
}

bool WantedArrays::wants(std::string_view array) const {
  return std::ranges::any_of(names, [&](const std::string& name) { return matches(name, array); });
}

std::vector<std::size_t> TableArrays::columns() const {
  std::vector<std::size_t> all;
  for (const ArrayColumns& array : wanted)
    all.insert(all.end(), array.columns.begin(), array.columns.end());
  return all;
}

TableArrays findArrays(std::span<const std::string_view> columns, const WantedArrays& wanted) {
  TableArrays arrays;
  const auto add = [&](const std::string& name, const std::vector<std::size_t>& parts) {
    arrays.names.push_back(name);
    if (wanted.wants(name)) arrays.wanted.push_back({name, parts});
  };
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].empty()) continue;
    const auto vector = i + 3 <= columns.size() ? vectorOf(columns.subspan(i, 3)) : std::nullopt;
    if (!vector) {
      add(std::string(columns[i]), {i});
      continue;
    }
    add(*vector, {i, i + 1, i + 2});
    // One part may be asked for by its own name.
    for (const std::size_t part : {i, i + 1, i + 2}) {
      if (std::ranges::count(wanted.names, columns[part]) > 0)
        arrays.wanted.push_back({std::string(columns[part]), {part}});
    }
    i += 2;
  }
  return arrays;
}

}  // namespace metamarch::io
