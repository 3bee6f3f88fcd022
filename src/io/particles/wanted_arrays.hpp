// Which of a particle file's arrays become attributes. The others are only named, and cost nothing.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace metamarch::io {

/// As InputOptions::attributes. A name matches in any case, and "velocity" matches any name for it.
struct WantedArrays {
  std::vector<std::string> names{};

  bool wants(std::string_view array) const;

  /// Whether one name in such a list stands for that array.
  static bool matches(std::string_view name, std::string_view array);
};

/// An array that is kept in one of a table's columns, or a vector in three.
struct ArrayColumns {
  std::string name;
  std::vector<std::size_t> columns;
};

struct TableArrays {
  std::vector<std::string> names{};  ///< Of all of them.
  std::vector<ArrayColumns> wanted{};

  /// The columns of the wanted arrays, one after another.
  std::vector<std::size_t> columns() const;
};

/// The arrays among a table's columns, of which those with an empty name are passed over. Names
/// such as vx, vy, vz or f[1], f[2], f[3] make a vector.
TableArrays findArrays(std::span<const std::string_view> columns, const WantedArrays& wanted);

}  // namespace metamarch::io
