// Particles in CSV, TSV and other tables of text.
#include <algorithm>
#include <cmath>
#include <map>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/particles/atoms.hpp"
#include "io/particles/table_layout.hpp"
#include "io/reader.hpp"

namespace metamarch::io {
namespace {

/// Reads the rows into x, y, z, the radius, the wanted arrays and the colour, of those that the
/// table has.
class TableReader {
 public:
  TableReader(TableLayout layout, const WantedArrays& wanted)
      : layout_(std::move(layout)), lines_(layout_.body), arrays_(numericArrays(wanted)) {}

  std::vector<ParsedFrame> read() {
    std::size_t block = 0;  // A header that comes again starts a new frame.
    while (readRow(lines_, layout_.separator, row_)) {
      if (row_.cells == layout_.names) {
        ++block;
      } else if (!row_.comment && !isSummary()) {
        checkWidth();
        if (hasNoPosition()) {
          ++empty_rows_;
        } else {
          addRow(block);
        }
      }
    }
    if (keys_.empty()) fail("there are no rows below the header");
    if (empty_rows_ > 0) {
      layout_.warnings.emplace_back("rows left out for having no position: " +
                                    std::to_string(empty_rows_));
    }
    if (odd_colors_ > 0) {
      layout_.warnings.emplace_back(std::to_string(odd_colors_) +
                                    " of the colours are not like #ff5533, and were made grey");
    }
    std::vector<ParsedFrame> frames;
    for (const std::vector<double>& values : splitFrames()) {
      std::vector<Warning>& warnings = frames.emplace_back(toFrame(values)).warnings;
      warnings.insert(warnings.begin(), layout_.warnings.begin(), layout_.warnings.end());
    }
    return frames;
  }

 private:
  using FrameKey = std::pair<std::size_t, double>;

  bool hasColor() const { return layout_.roles.color || layout_.roles.hex_color; }
  std::size_t firstCarried() const { return 3 + (layout_.roles.radius || layout_.element); }
  std::size_t width() const { return firstCarried() + carried_.size() + 3 * hasColor(); }

  /// A column is an array if it has a number in one of the first rows.
  TableArrays numericArrays(const WantedArrays& wanted) const {
    constexpr int kFirstRows = 16;
    std::vector<std::string_view> numeric(layout_.names.size());
    Lines lines = layout_.body;
    Row row;
    for (int i = 0; i < kFirstRows && readRow(lines, layout_.separator, row); ++i) {
      for (std::size_t c = 0; c < std::min(numeric.size(), row.cells.size()); ++c) {
        if (cellNumber(row.cells[c], layout_.decimal_mark)) numeric[c] = layout_.names[c];
      }
    }
    return layout_.roles.arraysAmong(numeric, wanted);
  }

  bool isSummary() {
    const std::string_view label = row_.cells[0];
    if (label.size() < 3 || isDigit(label.back()) ||
        !isOneOf(keyOf(label), "total totals grandtotal sum mean average")) {
      return false;
    }
    layout_.warnings.emplace_back("line " + std::to_string(lines_.number()) + ": skipped the row " +
                                  quote(label));
    return true;
  }

  void checkWidth() const {
    // A short row is harmless where only its last cells can be missing, and it was not cut off.
    const bool may_be_short = layout_.separator != ' ' && !lines_.rest().empty();
    if (row_.filled() <= layout_.width && (row_.cells.size() >= needed_ || may_be_short)) return;
    std::string message = "the row has " + std::to_string(row_.filled()) +
                          " cells, but the table has " + std::to_string(layout_.width) + " columns";
    if (row_.filled() <= layout_.width) {
      if (lines_.rest().empty()) message += "; the file may be truncated";
    } else if (layout_.separator == ',') {
      message += "; numbers with decimal commas need quotes or semicolons";
    }
    lines_.fail(message);
  }

  /// pandas and R write a particle that is missing like this.
  bool hasNoPosition() const {
    return std::ranges::all_of(*layout_.roles.position, [&](std::size_t column) {
      return column < row_.cells.size() && (cell(column).empty() || cell(column) == "NA");
    });
  }

  std::string_view cell(std::size_t column) const {
    return column < row_.cells.size() ? row_.cells[column] : "";
  }

  double number(std::size_t column) const {
    if (const auto value = cellNumber(cell(column), layout_.decimal_mark)) return *value;
    const bool other_mark =
        cellNumber(cell(column), layout_.decimal_mark == '.' ? ',' : '.').has_value();
    const std::string name =
        column < layout_.names.size() ? quote(layout_.names[column]) : std::to_string(column + 1);
    lines_.fail(
        "column " + name +
            (cell(column).empty() ? " is empty" : ": " + quote(cell(column)) + " is not a number") +
            (other_mark ? " with the decimal mark of the others"
                        : "; give it a number, or delete the row"),
        std::vector<Remedy>(other_mark ? 1 : 0, {Parameter::kDecimalMark}));
  }

  void addRow(std::size_t block) {
    const ColumnRoles& roles = layout_.roles;
    for (const std::size_t column : *roles.position) values_.push_back(number(column));
    if (layout_.element) values_.push_back(atomicNumber(cell(*layout_.element)));
    if (roles.radius) {
      values_.push_back(number(*roles.radius));
      if (values_.back() < 0)
        lines_.fail("the radius " + quote(cell(*roles.radius)) + " is negative");
    }
    for (const std::size_t column : carried_)
      values_.push_back(cellNumber(cell(column), layout_.decimal_mark).value_or(std::nan("")));
    if (roles.color) {
      for (const std::size_t column : *roles.color) values_.push_back(number(column));
    } else if (roles.hex_color) {
      const std::optional<Color> parsed = toColor(cell(*roles.hex_color));
      odd_colors_ += !parsed;
      const Color color = parsed.value_or(Color());
      values_.insert(values_.end(), {color.r / 255.0, color.g / 255.0, color.b / 255.0});
    }
    const double time =
        roles.frame ? cellNumber(cell(*roles.frame), layout_.decimal_mark).value_or(0) : 0;
    keys_.emplace_back(block, std::isnan(time) ? 0 : time);
  }

  std::vector<std::vector<double>> splitFrames() {
    std::map<FrameKey, std::size_t> frames;
    for (const FrameKey& key : keys_) frames.try_emplace(key);
    if (layout_.roles.frame && frames.size() > 1) {
      const std::string_view name = layout_.names[*layout_.roles.frame];
      // A scanner stamps each point with a time of its own, which makes no frames.
      if (keyOf(name) != "frame" && frames.size() * 2 > keys_.size()) return {std::move(values_)};
      layout_.warnings.emplace_back("split into frames by the column " + quote(name) +
                                        "; name x, y and z to take all rows at once",
                                    std::vector<Remedy>{{Parameter::kColumns}});
    }
    std::vector<std::vector<double>> tables;
    if (frames.size() == 1) {
      tables.push_back(std::move(values_));
      return tables;
    }
    checkLimit(frames.size(), kMaxFrames, "frames");
    for (auto& [key, index] : frames) {
      index = tables.size();
      tables.emplace_back();
    }
    for (std::size_t row = 0; row < keys_.size(); ++row) {
      const double* first = &values_[row * width()];
      std::vector<double>& table = tables[frames[keys_[row]]];
      table.insert(table.end(), first, first + width());
    }
    return tables;
  }

  ParsedFrame toFrame(const std::vector<double>& values) const {
    if (layout_.element) {
      Atoms atoms;
      for (std::size_t i = 0; i < values.size(); i += width()) {
        atoms.add({values[i], values[i + 1], values[i + 2]}, static_cast<int>(values[i + 3]));
      }
      return atoms.toFrame();
    }
    ColumnRoles places;
    places.position = {0, 1, 2};
    if (layout_.roles.radius) places.radius = 3;
    places.radius_factor = layout_.roles.radius_factor;
    if (hasColor()) places.color = {width() - 3, width() - 2, width() - 1};
    const auto column = [&](std::size_t i) { return columnOf(values, width(), i); };
    ParticleColumns columns = places.select(values.size() / width(), column);
    columns.adopt(arrays_, [&](std::size_t i) { return column(firstCarried() + i); });
    ParsedFrame frame = particlesFrom(columns);
    frame.units = layout_.units;
    return frame;
  }

  TableLayout layout_;
  Lines lines_;
  TableArrays arrays_;
  std::vector<std::size_t> carried_ = arrays_.columns();
  std::size_t needed_ = layout_.names.empty() ? layout_.width : Row{layout_.names}.filled();
  Row row_;
  std::vector<double> values_;
  std::vector<FrameKey> keys_;  ///< One for each row.
  std::size_t empty_rows_ = 0;
  std::size_t odd_colors_ = 0;
};

}  // namespace

Reader openTable(const OpenFile& file) {
  return readerOf(
      TableReader(findTableLayout(file.bytes.view(), file.options), file.wanted).read());
}

}  // namespace metamarch::io
