#include "io/particles/column_roles.hpp"

#include <algorithm>
#include <vector>

#include "io/text.hpp"

namespace metamarch::io {
namespace {

using Keys = std::vector<std::string>;

/// Where a name's unit starts, or its size.
std::size_t unitStart(std::string_view name) {
  const std::size_t bracket = std::min(name.find_first_of("(["), name.find("\xef\xbc\x88"));  // （
  if (bracket != std::string_view::npos) {
    const std::string inside = keyOf(name.substr(bracket));
    return isOneOf(inside, "0 1 2 3 x y z") ? name.size() : bracket;  // "pos[0]" has no unit.
  }
  const std::size_t gap = name.find_last_of("_ /");
  const bool is_unit = gap != std::string_view::npos &&
                       isOneOf(keyOf(name.substr(gap)), "m km cm mm um nm ft in px angstrom");
  return is_unit ? gap : name.size();
}

/// The first column with the earliest of `names` that any column has.
std::optional<std::size_t> findFirst(const Keys& keys, std::string_view names) {
  for (const std::string_view name : splitWords(names)) {
    const auto found = std::find(keys.begin(), keys.end(), name);
    if (found != keys.end()) return found - keys.begin();
  }
  return std::nullopt;
}

/// Three columns named `before` + one of `parts` + `after`.
std::optional<std::array<std::size_t, 3>> findThree(const Keys& keys, std::string_view before,
                                                    std::string_view parts,
                                                    std::string_view after = "") {
  std::array<std::size_t, 3> columns{};
  for (std::size_t& column : columns) {
    const auto found = findFirst(keys, std::string(before).append(takeWord(parts)).append(after));
    if (!found) return std::nullopt;
    column = *found;
  }
  return columns;
}

std::optional<std::array<std::size_t, 3>> findPosition(const Keys& keys) {
  if (const auto plain = findThree(keys, "", "x y z")) return plain;
  for (const std::string_view word :
       splitWords("pos position positions point points coord coords coordinate coordinates "
                  "center centre centroid location loc particleposition p r c u")) {
    if (const auto found = findThree(keys, word, "x y z")) return found;
    if (const auto found = findThree(keys, "", "x y z", word)) return found;
    if (word.size() == 1) continue;
    if (const auto found = findThree(keys, word, "0 1 2")) return found;
    if (const auto found = findThree(keys, word, "1 2 3")) return found;
  }
  for (const std::string_view up : splitWords("z elevation elev height altitude")) {
    if (const auto found = findThree(keys, "", "easting northing " + std::string(up))) return found;
    if (const auto found = findThree(keys, "", "x y " + std::string(up))) return found;
  }
  return std::nullopt;
}

std::optional<std::array<std::size_t, 3>> findColor(const Keys& keys) {
  for (const std::string_view word : {"", "color", "colour", "colors", "diffuse", "rgb", "cd"}) {
    for (const std::string_view parts : {"red green blue", "r g b", "0 1 2"}) {
      if (word.empty() && parts.starts_with('0')) continue;
      std::optional<std::array<std::size_t, 3>> found = findThree(keys, word, parts);
      if (!found) continue;
      // In x,y,z,r,R,G,B the red is the "r" beside the green.
      const std::size_t green = (*found)[1];
      if (green > 0 && keys[green - 1] == keys[(*found)[0]]) (*found)[0] = green - 1;
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace

ParticleColumns ColumnRoles::select(std::size_t count,
                                    const std::function<Column(std::size_t)>& column) const {
  const auto three = [&](const std::array<std::size_t, 3>& indices) {
    return std::array{column(indices[0]), column(indices[1]), column(indices[2])};
  };
  ParticleColumns columns{count, three(*position)};
  if (radius) columns.radius = column(*radius);
  columns.radius_factor = radius_factor;
  if (color) columns.color = three(*color);
  return columns;
}

TableArrays ColumnRoles::arraysAmong(std::vector<std::string_view> names,
                                     const WantedArrays& wanted) const {
  const auto drop = [&](const std::optional<std::size_t>& column) {
    if (column && *column < names.size()) names[*column] = {};
  };
  for (const auto& three : {position, color}) {
    if (three) std::ranges::for_each(*three, drop);
  }
  drop(hex_color);
  drop(radius);
  return findArrays(names, wanted);
}

void ParticleColumns::adopt(std::string_view name, std::size_t width, const WantedArrays& wanted,
                            const std::function<Column(std::size_t)>& part) {
  const ColumnRoles roles = findRoles({&name, 1});
  if (width == 1 && roles.radius && keyOf(name) != "r") {
    radius = part(0);
    radius_factor = roles.radius_factor;
  } else if (width >= 3 && isOneOf(keyOf(name), "color colors colour rgb rgba cd")) {
    color = {part(0), part(1), part(2)};
    color_type = part(0).scalar;
  } else if (width == 1 || width == 3) {
    arrays.emplace_back(name);
    if (!wanted.wants(name)) return;
    attributes.push_back({std::string(name), {}});
    for (std::size_t i = 0; i < width; ++i) attributes.back().parts.push_back(part(i));
  } else {
    // A tensor or a quaternion is carried number by number.
    constexpr std::size_t kMostParts = 16;
    for (std::size_t i = 0; i < width && width <= kMostParts; ++i) {
      const std::string& own = arrays.emplace_back(std::string(name) + '_' + std::to_string(i));
      if (wanted.wants(own)) attributes.push_back({own, {part(i)}});
    }
  }
}

void ParticleColumns::adopt(const TableArrays& table,
                            const std::function<Column(std::size_t)>& column) {
  arrays = table.names;
  std::size_t next = 0;
  for (const ArrayColumns& array : table.wanted) {
    attributes.push_back({array.name, std::vector<Column>(array.columns.size())});
    for (Column& part : attributes.back().parts) part = column(next++);
  }
}

ColumnRoles findRoles(std::span<const std::string_view> names) {
  Keys keys;
  for (const std::string_view name : names) keys.push_back(keyOf(withoutUnit(name)));
  ColumnRoles roles;
  roles.position = findPosition(keys);
  roles.color = findColor(keys);
  if (roles.color) {
    keys[(*roles.color)[0]].clear();
  } else {
    roles.hex_color = findFirst(keys, "color colour hex rgb");
  }
  roles.radius = findFirst(keys, "radius radii particleradius rad pscale r");
  if (!roles.radius) {
    roles.radius = findFirst(keys, "diameter diam");
    if (roles.radius) roles.radius_factor = 0.5;
  }
  roles.frame = findFirst(keys, "frame timestep step time t");
  return roles;
}

std::string_view withoutUnit(std::string_view name) {
  return trim(name.substr(0, unitStart(name)));
}

std::string unitInName(std::string_view name) {
  const auto words = splitWords(name.substr(unitStart(name)), "_/()[]\xef\xbc\x88\x89");
  return words.empty() ? "" : lowerCase(words[0]);
}

}  // namespace metamarch::io
