// Choosing a table's columns: as the user says, by their names, or from what they hold.
#include <algorithm>
#include <cmath>

#include "io/failure.hpp"
#include "io/particles/atoms.hpp"
#include "io/particles/table_layout.hpp"

namespace metamarch::io {
namespace {

using Rows = std::vector<Row>;

std::string listNames(const TableLayout& layout) {
  std::string list;
  for (const std::string_view name : layout.names) list.append(list.empty() ? "" : ", ") += name;
  return quote(list);
}

std::size_t findChosen(const TableLayout& layout, const std::string& name) {
  for (const bool exact : {true, false}) {
    for (std::size_t i = 0; i < layout.names.size() && !toNumber(name); ++i) {
      if (exact ? layout.names[i] == name : lowerCase(layout.names[i]) == lowerCase(trim(name))) {
        return i;
      }
    }
  }
  const double number = toNumber(trim(name)).value_or(0);
  if (number >= 1 && number <= static_cast<double>(layout.width) && number == std::floor(number)) {
    return static_cast<std::size_t>(number) - 1;
  }
  fail("there is no column " + quote(name) + "; the columns are numbered from 1 to " +
           std::to_string(layout.width) +
           (layout.names.empty() ? "" : ", and named " + listNames(layout)),
       {{Parameter::kColumns}});
}

void assignChosen(TableLayout& layout, const std::vector<std::string>& chosen) {
  if (chosen.size() != 3 && chosen.size() != 4) fail("three or four columns must be chosen");
  const ColumnRoles named = findRoles(layout.names);
  layout.roles.color = named.color;
  layout.roles.hex_color = named.hex_color;
  layout.roles.position = {findChosen(layout, chosen[0]), findChosen(layout, chosen[1]),
                           findChosen(layout, chosen[2])};
  if (chosen.size() == 4) layout.roles.radius = findChosen(layout, chosen[3]);
}

void checkNamed(TableLayout& layout) {
  const auto& names = layout.names;
  std::vector<std::size_t> lengths(layout.roles.position->begin(), layout.roles.position->end());
  for (const std::size_t column : lengths) {
    if (std::count(names.begin(), names.end(), names[column]) > 1) {
      fail("two columns are named " + quote(names[column]) + "; choose by number",
           {{Parameter::kColumns}});
    }
  }
  if (layout.roles.radius) lengths.push_back(*layout.roles.radius);
  for (const std::size_t column : lengths) {
    const std::string unit = unitInName(names[column]);
    if (layout.units.empty()) layout.units = unit;
    if (!unit.empty() && unit != layout.units) {
      fail("the columns are in different units, " + quote(layout.units) + " and " + quote(unit) +
               "; convert one, or choose them to take the numbers as they are",
           {{Parameter::kColumns}});
    }
  }
}

double numberAt(const Row& row, std::size_t column) {
  const std::string_view cell = row.cells[column];
  return cellNumber(cell, '.').value_or(cellNumber(cell, ',').value_or(std::nan("")));
}

template <class Test>
bool allRows(const Rows& rows, std::size_t column, const Test& test) {
  return std::all_of(rows.begin(), rows.end(),
                     [&](const Row& row) { return test(numberAt(row, column)); });
}

/// Whether the column counts up in ones, as an id does.
bool countsUp(const Rows& rows, std::size_t column) {
  double next = std::floor(numberAt(rows[0], column));
  return rows.size() > 1 && allRows(rows, column, [&](double value) { return value == next++; });
}

void guessFromValues(TableLayout& layout, const Rows& rows) {
  std::vector<std::size_t> numeric;
  for (std::size_t column = 0; column < rows[0].cells.size(); ++column) {
    const bool is_index = !layout.names.empty() && column == 0 && layout.names[0].empty();
    if (!is_index && !allRows(rows, column, [](double value) { return std::isnan(value); })) {
      numeric.push_back(column);
    }
  }
  const bool named = !layout.names.empty() && !layout.names[0].empty();
  const bool starts_with_id = numeric.size() >= 3 && countsUp(rows, numeric[0]);
  if (numeric.size() < 3 || (named && (numeric.size() > 3 || starts_with_id))) {
    fail("found no columns named x, y and z" + (named ? " among " + listNames(layout) : "") +
             "; choose them by name or number",
         {{Parameter::kColumns, "2,3,4"}});
  }
  if (numeric.size() > 3 && starts_with_id) {
    fail("it has no header, and its first column may be an id or x; say which",
         {{Parameter::kColumns, "2,3,4"}, {Parameter::kColumns, "1,2,3"}});
  }
  layout.roles.position = {numeric[0], numeric[1], numeric[2]};
  const auto is_byte = [](double v) { return v >= 0 && v <= 255 && v == std::floor(v); };
  const auto is_symbol = [](const Row& row) { return atomicNumber(row.cells[0]) != 0; };
  std::string taken;
  if (numeric.size() == 4 && allRows(rows, numeric[3], [](double value) { return value > 0; })) {
    layout.roles.radius = numeric[3];
    taken = "x, y, z and radius";
  } else if ((numeric.size() == 6 || numeric.size() == 7) &&
             std::all_of(numeric.begin() + 3, numeric.end(),
                         [&](auto c) { return allRows(rows, c, is_byte); })) {
    layout.roles.color = {numeric[3], numeric[4], numeric[5]};
    taken = "x, y, z, red, green and blue";
  } else if (numeric.size() > 3 || named) {
    taken = numeric.size() > 3 ? "x, y, z and others that are not used" : "x, y and z";
  } else if (numeric[0] == 1 && std::all_of(rows.begin(), rows.end(), is_symbol)) {
    layout.element = 0;
  }
  if (taken.empty()) return;
  layout.warnings.emplace_back("no header names x, y and z; took the numbers to be " + taken,
                               std::vector<Remedy>{{Parameter::kColumns}});
}

}  // namespace

void assignColumns(TableLayout& layout, const Rows& rows, const std::vector<std::string>& chosen) {
  if (!chosen.empty()) {
    assignChosen(layout, chosen);
  } else if (const ColumnRoles named = findRoles(layout.names); named.position) {
    layout.roles = named;
    checkNamed(layout);
    // Where spaces part the cells, an empty one in the header or the rows shifts the columns.
    if (layout.separator == ' ' && (*named.position)[0] == 0 && rows.size() >= 100 &&
        countsUp(rows, 0)) {
      layout.warnings.emplace_back(
          "x counts up like a row number; if it is one, choose the columns",
          std::vector<Remedy>{{Parameter::kColumns, "2,3,4"}});
    }
  } else {
    guessFromValues(layout, rows);
  }
  // An optional column with nothing in it is as good as absent.
  const auto drop_if_empty = [&](std::optional<std::size_t>& column) {
    if (column && std::all_of(rows.begin(), rows.end(), [&](const Row& row) {
          return *column >= row.cells.size() || row.cells[*column].empty();
        })) {
      layout.warnings.emplace_back("column " + std::to_string(*column + 1) +
                                   " is empty; ignored it");
      column.reset();
    }
  };
  drop_if_empty(layout.roles.radius);
  drop_if_empty(layout.roles.hex_color);
}

}  // namespace metamarch::io
