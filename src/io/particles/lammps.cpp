// The text files of LAMMPS's `dump atom` and `dump custom`. Each frame is a run of sections that
// start with "ITEM:", and is parsed only when it is asked for.
#include <algorithm>

#include "base/matrix.hpp"
#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/particles/atoms.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

struct Dump {
  std::uint64_t count = 0;
  Affine cell = Volume().transform;  ///< From shares of the box's edges to the world.
  std::string_view names{};
  Lines atoms{{}};  ///< Before the first atom.
};

std::string_view nextLine(Lines& lines) {
  const std::optional<std::string_view> line = lines.nextFilled();
  if (!line) lines.fail("truncated: the file ends in the middle of a frame");
  return *line;
}

/// A tilted box is given by the upright one round it, and its tilts xy, xz and yz. A general one
/// has a line for each edge, with a coordinate of its origin.
Affine takeBox(std::string_view kind, Lines& lines) {
  const bool general = kind.starts_with("abc");
  const std::size_t width = general ? 4 : kind.starts_with("xy") ? 3 : 2;
  std::array<std::vector<double>, 3> rows;
  for (std::vector<double>& row : rows)
    (row = parseNumbers(nextLine(lines), width, "a line of the box")).resize(4);
  const auto& [x, y, z] = rows;
  if (general)
    return {{{x[0], y[0], z[0], x[3]}, {x[1], y[1], z[1], y[3]}, {x[2], y[2], z[2], z[3]}}};
  const auto [left, right] = std::minmax({0.0, x[2], y[2], x[2] + y[2]});
  const auto [front, back] = std::minmax({0.0, z[2]});
  return {{{x[1] - right - x[0] + left, x[2], y[2], x[0] - left},
           {0, y[1] - back - y[0] + front, z[2], y[0] - front},
           {0, 0, z[1] - z[0], z[0]}}};
}

/// Passes over the next frame, if there is one.
std::optional<Dump> skipDump(Lines& lines) {
  if (Lines ahead = lines; !ahead.nextFilled()) return std::nullopt;
  for (Dump dump;;) {
    const std::string_view line = nextLine(lines);
    if (!line.starts_with("ITEM:")) lines.fail("expected 'ITEM:', not " + quote(line));
    const std::string_view item = trim(line.substr(5));
    if (item.starts_with("BOX BOUNDS")) {
      dump.cell = takeBox(trim(item.substr(10)), lines);
    } else if (item == "NUMBER OF ATOMS") {
      dump.count = parseCount(nextLine(lines), "the number of atoms");
    } else if (item.starts_with("ATOMS")) {
      dump.names = item.size() > 5 ? item.substr(5) : "id type xs ys zs";
      dump.atoms = lines;
      std::string_view last;
      for (std::uint64_t i = 0; i < dump.count; ++i) {
        last = nextLine(lines);
        if (last.starts_with("ITEM:"))
          lines.fail("the frame promises " + std::to_string(dump.count) + " atoms, but holds " +
                     std::to_string(i));
      }
      if (dump.count > 0 && splitWords(last).size() < splitWords(dump.names).size())
        lines.fail("truncated: the atom's line is cut short");
      return dump;
    } else if (isOneOf(item, "TIMESTEP TIME UNITS")) {
      nextLine(lines);
    } else {
      lines.fail("a dump of atoms has no section " + quote(item));
    }
  }
}

/// Wrapped coordinates before unwrapped ones. Those with an s are shares of the box.
std::pair<std::array<std::size_t, 3>, bool> coordinatesAmong(
    const std::vector<std::string_view>& names) {
  for (const std::string suffix : {"", "s", "u", "su"}) {
    std::array<std::size_t, 3> columns{};
    for (int i = 0; i < 3; ++i)
      columns[i] = std::ranges::find(names, "xyz"[i] + suffix) - names.begin();
    if (std::ranges::max(columns) < names.size()) return {columns, suffix.starts_with('s')};
  }
  fail("the atoms have no x, y and z, scaled or not");
}

ParsedFrame readDump(const Dump& dump, const WantedArrays& wanted) {
  const std::vector<std::string_view> names = splitWords(dump.names);
  const auto [columns, scaled] = coordinatesAmong(names);
  const std::size_t element = std::ranges::find(names, "element") - names.begin();
  ColumnRoles roles = findRoles(names);
  roles.position = columns;
  std::vector<std::string_view> numeric = names;
  std::ranges::replace_if(
      numeric, [](std::string_view name) { return isOneOf(name, "element typelabel"); }, "");
  Atoms atoms(roles, roles.arraysAmong(numeric, wanted));
  Lines lines = dump.atoms;
  for (std::uint64_t i = 0; i < dump.count; ++i) {
    const std::vector<std::string_view> words = splitWords(nextLine(lines));
    if (words.size() != names.size())
      lines.fail("expected " + std::to_string(names.size()) + " columns");
    const auto number = [&](std::size_t column) {
      const std::optional<double> value = toNumber(words[column]);
      if (!value) lines.fail(quote(words[column]) + " is not a number");
      return *value;
    };
    const Vec3 place{number(columns[0]), number(columns[1]), number(columns[2])};
    atoms.add(scaled ? mapPoint(dump.cell, place) : place,
              element < names.size() ? atomicNumber(words[element]) : 0, number);
  }
  return atoms.toFrame();
}

}  // namespace

Reader openLammps(const OpenFile& file) {
  std::vector<Dump> dumps;
  Lines lines(file.bytes.view());
  while (const std::optional<Dump> dump = skipDump(lines)) {
    dumps.push_back(*dump);
    checkLimit(dumps.size(), kMaxFrames, "frames");
  }
  if (dumps.empty()) fail("there are no frames");
  Reader reader{dumps.size()};
  const std::vector<std::string_view> names = splitWords(dumps[0].names);
  const std::array<std::size_t, 3> coordinates = coordinatesAmong(names).first;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(coordinates, i) == 0) reader.arrays.emplace_back(names[i]);
  }
  reader.read = [bytes = file.bytes, wanted = file.wanted,
                 dumps = std::move(dumps)](std::size_t frame) {
    bytes.checkUnchanged();
    return readDump(dumps[frame], wanted);
  };
  return reader;
}

}  // namespace metamarch::io
