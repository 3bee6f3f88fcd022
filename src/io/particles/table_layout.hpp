// Working out how a table was saved: its separator, header, columns and decimal mark.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/particles/column_roles.hpp"
#include "io/particles/table_cells.hpp"
#include "io/text.hpp"
#include "metamarch/io.hpp"

namespace metamarch::io {

struct TableLayout {
  char separator = ',';
  char decimal_mark = '.';
  std::vector<std::string_view> names{};  ///< Empty if there is no header.
  std::size_t width = 0;
  Lines body{""};  ///< Before the first row of data.
  ColumnRoles roles{};
  std::optional<std::size_t> element{};  ///< A column of chemical symbols.
  std::string units{};
  std::vector<Warning> warnings{};
};

/// Throws Error, naming the option that settles it, where the table could be read in two ways.
TableLayout findTableLayout(std::string_view text, const ReadOptions& options);

/// Sets the roles, units and `element` from the names, or else from the first `rows`.
void assignColumns(TableLayout& layout, const std::vector<Row>& rows,
                   const std::vector<std::string>& chosen);

}  // namespace metamarch::io
