// Gaussian cube files. Each orbital, or each value at a point, is a frame.
#include <cstdlib>

#include "io/failure.hpp"
#include "io/text.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

constexpr double kAngstromsPerBohr = 0.529177210903;  // CODATA 2018

/// A header line: a count, a vector, and perhaps one more count.
struct Row {
  std::int64_t count = 0;
  Vec3 vector{};
  std::uint64_t extra = 1;
};

Row readRow(Lines& lines) {
  const std::optional<std::string_view> line = lines.nextFilled();
  if (!line) fail("truncated: the file ends in its header");
  const std::vector<std::string_view> words = splitWords(*line);
  if (words.size() < 4) lines.fail("expected a count and three numbers, not " + quote(*line));
  const std::string place = "line " + std::to_string(lines.number()) + ": ";
  Row row{parseInteger(words[0], place + "the count")};
  for (int i = 0; i < 3; ++i) row.vector[i] = parseNumbers(words[i + 1], 1, place + "a length")[0];
  if (words.size() > 4) row.extra = parseCount(words[4], place + "the number of values");
  return row;
}

}  // namespace

Reader openCube(const OpenFile& file) {
  Lines lines(file.bytes.view());
  lines.next();  // Two lines of comments.
  lines.next();
  const Row atoms = readRow(lines);
  const std::array<Row, 3> steps = {readRow(lines), readRow(lines), readRow(lines)};
  for (std::int64_t atom = std::abs(atoms.count); atom > 0; --atom) {
    if (!lines.nextFilled()) fail("truncated: the file ends among its atoms");
  }
  std::string_view text = lines.rest();
  std::uint64_t values = atoms.extra;
  if (atoms.count < 0) {  // Then the orbitals are counted and listed.
    values = parseCount(takeWord(text), "the number of orbitals");
    for (std::uint64_t i = 0; i < values; ++i) parseInteger(takeWord(text), "an orbital's number");
  }

  StoredVolume stored;
  stored.scalar = SampleType::kFloat64;
  stored.units = "angstrom";
  const double unit = steps[0].count < 0 ? 1 : kAngstromsPerBohr;  // A minus sign means angstroms.
  stored.setColumn(3, atoms.vector, unit);
  stored.axes = {{values}};
  for (int i = 2; i >= 0; --i) {
    stored.axes.push_back({static_cast<std::uint64_t>(std::abs(steps[i].count)), i});
    stored.setColumn(i, steps[i].vector, unit);
  }
  stored.parseData(text);
  if (toNumber(takeWord(text))) fail("there are more values than the header's sizes allow");
  return volumeReader(std::move(stored));
}

}  // namespace metamarch::io
