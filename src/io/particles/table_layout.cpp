#include "io/particles/table_layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "io/failure.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kSampleRows = 200;

/// The top of the table, as one separator splits it.
struct Sample {
  char separator = ',';
  std::vector<Row> rows{};
  std::vector<Lines> starts{};  ///< Before each row, and after the last.
  std::size_t width = 0;        ///< The commonest among rows with three numbers or more.
  std::size_t score = 0;        ///< How many of those rows have that width.
};

bool isData(const Row& row) {
  return !row.comment && row.numbers() >= 3;
}

Sample takeSample(std::string_view text, char separator) {
  Sample sample{separator, {}, {Lines(text)}};
  std::map<std::size_t, std::size_t> widths;
  Lines lines(text);
  Row row;
  for (std::size_t seen = 0; seen < kSampleRows && readRow(lines, separator, row);) {
    if (row.comment && sample.rows.size() >= 10 * kSampleRows) continue;
    seen += !row.comment;
    sample.rows.push_back(row);
    sample.starts.push_back(lines);
    if (isData(row) && ++widths[row.cells.size()] >= sample.score) {
      sample.width = row.cells.size();
      sample.score = widths[sample.width];
    }
  }
  return sample;
}

/// The separator that gives the most rows of numbers. Commas and spaces come last, since they also
/// occur inside cells.
Sample bestSample(std::string_view text) {
  Sample best;
  std::optional<Error> failure;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    try {
      Sample sample = takeSample(text, separator);
      if (sample.score > best.score) best = std::move(sample);
    } catch (const Error& error) {
      failure = error;  // A wrong separator may meet quotes in the wrong places.
    }
  }
  if (best.score > 0) return best;
  if (failure) throw Error(*failure);
  fail("found no row with three numbers for x, y and z");
}

bool namesColumns(const Row& row, const std::vector<std::string>& chosen) {
  const auto has = [&](const std::string& name) {
    return !toNumber(name) && std::any_of(row.cells.begin(), row.cells.end(), [&](auto cell) {
      return lowerCase(cell) == lowerCase(trim(name));
    });
  };
  return findRoles(row.cells).position || std::any_of(chosen.begin(), chosen.end(), has);
}

/// pandas names columns 0, 1, 2 when it has no other names, with a gap above its row numbers.
bool countsFromZero(const Row& row) {
  const std::size_t start = row.cells[0].empty();
  for (std::size_t i = start; i < row.cells.size(); ++i) {
    if (row.cells[i] != std::to_string(i - start)) return false;
  }
  return true;
}

/// Whether every cell is written as a float, like 2.0 or 1e-05, and so unlike such a header.
bool holdsFloats(const Row& row) {
  return std::ranges::all_of(row.cells, [](std::string_view cell) {
    return cell.empty() || cell.find_first_of(".,e") != std::string_view::npos;
  });
}

/// Whole numbers that rise, though not by one if rows were filtered out.
bool startWithRowNumbers(std::span<const Row> rows) {
  double before = -1;
  for (const Row& row : rows) {
    if (!isData(row)) continue;
    const double number = toNumber(row.cells[0]).value_or(-1);
    if (!std::ranges::all_of(row.cells[0], isDigit) || number <= before) return false;
    before = number;
  }
  return rows.size() > 1 || before <= 1;
}

/// Sets the names and the width, and returns the index of the first row of data.
std::size_t findHeader(const Sample& sample, const ReadOptions& options, TableLayout& layout) {
  const std::vector<Row>& rows = sample.rows;
  const auto fits = [&](const Row& row) { return row.cells.size() == sample.width; };
  std::size_t first =
      std::find_if(rows.begin(), rows.end(), [&](const Row& r) { return isData(r) && fits(r); }) -
      rows.begin();
  layout.width = sample.width;
  for (std::size_t i = first; i-- > 0;) {
    if (!namesColumns(rows[i], options.columns)) continue;
    if (rows[i].comment && rows[i].filled() != rows[first].filled()) continue;  // Only prose.
    layout.names = rows[i].cells;
    // R and pandas may leave out the name of their column of row numbers.
    if (layout.names.size() + 1 == rows[first].filled() &&
        startWithRowNumbers(std::span(rows).subspan(first))) {
      layout.names.insert(layout.names.begin(), "");
      layout.warnings.emplace_back(
          "the header is one name short; took the first column to number the rows",
          std::vector<Remedy>{{Parameter::kColumns}});
    }
    layout.width = layout.names.size();
    while (++i < first && (rows[i].comment || rows[i].numbers() == 0)) continue;  // Units.
    return i;
  }
  // A faulty first row must not pass for a title.
  for (std::size_t i = first; i-- > 0;) {
    const std::size_t numbers = rows[i].comment ? 0 : rows[i].numbers();
    if (numbers >= 2 && (fits(rows[i]) || numbers == rows[i].filled())) first = i;
  }
  if (first > 0 && !rows[first - 1].comment && rows[first - 1].numbers() == 0 &&
      rows[first - 1].filled() == rows[first].filled() && sample.separator != ' ') {
    layout.names = rows[first - 1].cells;
  }
  if (!layout.names.empty() || first + 1 == rows.size() || !countsFromZero(rows[first])) {
    return first;
  }
  if (rows[first].cells[0].empty()) {
    layout.names = rows[first].cells;
  } else if (!std::ranges::all_of(std::span(rows).subspan(first + 1), holdsFloats)) {
    layout.warnings.emplace_back(
        "took the first row, which counts 0, 1, 2, to be a particle; delete it if it is a header");
    return first;
  }
  layout.warnings.emplace_back("took the first row, which counts 0, 1, 2, to be a header");
  return first + 1;
}

/// The first number that can be read with only one of the marks settles it.
char findDecimalMark(const TableLayout& layout) {
  std::vector<std::size_t> columns(layout.roles.position->begin(), layout.roles.position->end());
  if (layout.roles.radius) columns.push_back(*layout.roles.radius);
  std::string_view doubtful;
  Lines doubtful_line("");
  bool whole_numbers = false;  // Of two digits or more, beside which 1.234 may well be 1234.
  Row row;
  for (Lines lines = layout.body; readRow(lines, layout.separator, row);) {
    for (const std::size_t column : columns) {
      if (row.comment || column >= row.cells.size()) continue;
      const std::string_view cell = row.cells[column];
      if (cell.find_first_of(".,") == std::string_view::npos) {
        whole_numbers = whole_numbers || std::ranges::count_if(cell, isDigit) > 1;
        continue;
      }
      const bool with_point = cellNumber(cell, '.').has_value();
      if (with_point != cellNumber(cell, ',').has_value()) return with_point ? '.' : ',';
      if (with_point && (doubtful.empty() || cell.find(',') != std::string_view::npos)) {
        doubtful = cell;
        doubtful_line = lines;
      }
    }
  }
  // Each mark is followed by just three digits, as in 1,234.
  const char mark = doubtful.find(',') == std::string_view::npos ? '.' : ',';
  const bool from_spreadsheet = layout.separator == ';' || layout.separator == '\t';
  if (doubtful.empty() || (mark == '.' && !(from_spreadsheet && whole_numbers))) return '.';
  if (layout.separator == ';' && !whole_numbers) return ',';
  doubtful_line.fail(quote(doubtful) +
                         " is ambiguous, since its mark may start decimals or group " +
                         "thousands; say which",
                     {{Parameter::kDecimalMark, "comma"}, {Parameter::kDecimalMark, "point"}});
}

}  // namespace

TableLayout findTableLayout(std::string_view text, const ReadOptions& options) {
  const Sample sample = bestSample(text);
  TableLayout layout{sample.separator};
  const std::size_t first = findHeader(sample, options, layout);
  layout.body = sample.starts[first];
  std::vector<Row> rows;
  std::copy_if(sample.rows.begin() + static_cast<std::ptrdiff_t>(first), sample.rows.end(),
               std::back_inserter(rows),
               [&](const Row& row) { return isData(row) && row.cells.size() == sample.width; });
  if (rows.empty()) fail("there are no rows below the header");
  assignColumns(layout, rows, options.columns);
  layout.decimal_mark = options.decimal_mark ? *options.decimal_mark : findDecimalMark(layout);
  if (layout.decimal_mark != '.' && layout.decimal_mark != ',') {
    fail("the decimal mark must be a point or a comma");
  }
  return layout;
}

}  // namespace metamarch::io
