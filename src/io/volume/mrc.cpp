// MRC2014 and CCP4 maps: Cheng et al., J. Struct. Biol. 192 (2015). The stored block is read as it
// is, without expanding crystal symmetry.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/failure.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kHeaderBytes = 1024;

/// The header's words, numbered from 1 as in the specification. Most start a group of three.
enum Word {
  kSizes = 1,  // Columns, rows, sections.
  kMode = 4,
  kStarts = 5,     // Of the first column, row and section.
  kIntervals = 8,  // Along the cell's a, b and c.
  kCellLengths = 11,
  kCellAngles = 14,
  kAxisOrder = 17,   // Which of a, b and c the columns, rows and sections follow.
  kStatistics = 20,  // The least, the greatest and the mean value.
  kSpaceGroup = 23,
  kExtendedBytes = 24,
  kImodStamp = 39,
  kImodFlags = 40,
  kOrigin = 50,
};

struct MrcHeader {
  const char* bytes;
  bool big_endian;

  std::int32_t integer(int word) const {
    return loadAs<std::int32_t>(bytes + 4 * (word - 1), big_endian);
  }
  Vec3 reals(int word) const {
    const Column column{bytes + 4 * (word - 1), 4, SampleType::kFloat32, big_endian};
    return {column.at(0), column.at(1), column.at(2)};
  }
};

/// Old files have a wrong machine stamp or none, but small numbers are small in only one order.
MrcHeader readMrcHeader(std::string_view file) {
  if (file.size() < kHeaderBytes) fail("truncated: an MRC header alone has 1024 bytes");
  for (const bool big_endian : {false, true}) {
    const MrcHeader header{file.data(), big_endian};
    const auto below = [&](int word, std::uint32_t limit) {
      return static_cast<std::uint32_t>(header.integer(word)) < limit;
    };
    if (below(kMode, 128) && below(kAxisOrder, 4) && below(kSizes, 1U << 24) &&
        below(kSizes + 1, 1U << 24) && below(kSizes + 2, 1U << 24)) {
      return header;
    }
  }
  fail("not an MRC or CCP4 map: its sizes, mode or axis order make no sense");
}

/// The standard's bytes are signed. IMOD marks its files, and says which they are. ITK and older
/// programs write unsigned ones, and only their range tells.
bool hasUnsignedBytes(const MrcHeader& header) {
  constexpr std::int32_t kImod = 1146047817;
  if (header.integer(kImodStamp) == kImod) return (header.integer(kImodFlags) & 1) == 0;
  const Vec3 range = header.reals(kStatistics);
  return range[0] >= 0 && range[0] <= range[1] && range[1] > 127 && range[1] <= 255;
}

SampleType scalarOfMode(const MrcHeader& header) {
  const int mode = header.integer(kMode);
  if (mode == 0) return hasUnsignedBytes(header) ? SampleType::kUint8 : SampleType::kInt8;
  if (mode == 1) return SampleType::kInt16;
  if (mode == 2) return SampleType::kFloat32;
  if (mode == 6) return SampleType::kUint16;
  if (mode == 12) return SampleType::kFloat16;
  fail("mode " + std::to_string(mode) + " is not supported; a surface needs mode 0, 1, 2, 6 or 12");
}

/// Unit vectors along the cell's edges: a along x, and b in the xy plane.
std::array<Vec3, 3> cellDirections(const Vec3& degrees) {
  const auto cosine = [](double angle) {
    return angle == 90 || angle == 0 ? 0 : std::cos(angle * std::numbers::pi / 180);
  };
  const double alpha = cosine(degrees[0]);
  const double beta = cosine(degrees[1]);
  const double gamma = cosine(degrees[2]);
  const double sine = std::sqrt(1 - gamma * gamma);
  const double y = (alpha - beta * gamma) / sine;
  return {{{1, 0, 0}, {gamma, sine, 0}, {beta, y, std::sqrt(1 - beta * beta - y * y)}}};
}

std::array<int, 3> axisOrder(const MrcHeader& header) {
  constexpr std::array kPlain = {1, 2, 3};
  const std::array order = {header.integer(kAxisOrder), header.integer(kAxisOrder + 1),
                            header.integer(kAxisOrder + 2)};
  if (order == std::array{0, 0, 0}) return kPlain;
  if (!std::is_permutation(order.begin(), order.end(), kPlain.begin())) {
    fail("MAPC, MAPR and MAPS are not 1, 2 and 3 in some order");
  }
  return order;
}

void place(const MrcHeader& header, StoredVolume& stored) {
  const std::array<Vec3, 3> directions = cellDirections(header.reals(kCellAngles));
  const Vec3 lengths = header.reals(kCellLengths);
  const bool sized = lengths[0] > 0 && lengths[1] > 0 && lengths[2] > 0;
  const std::array<int, 3> order = axisOrder(header);
  Vec3 start{};
  for (int i = 0; i < 3; ++i) {
    const int edge = order[i] - 1;
    const int given = header.integer(kIntervals + edge);
    const double intervals = given > 0 ? given : static_cast<double>(stored.axes[i].size);
    stored.setColumn(i, directions[edge], sized ? lengths[edge] / intervals : 1);
    for (int r = 0; r < 3; ++r) start[r] += stored.transform[r][i] * header.integer(kStarts + i);
  }
  // Microscopy places a map with ORIGIN, and crystallography with the start indices.
  const Vec3 origin = header.reals(kOrigin);
  const bool has_origin = origin != Vec3{} && std::isfinite(origin[0] + origin[1] + origin[2]);
  stored.setColumn(3, has_origin ? origin : start);
  if (has_origin && start != Vec3{}) {
    stored.warnings.emplace_back("it has both an ORIGIN and start indices; used the ORIGIN");
  }
  if (sized) {
    stored.units = "angstrom";
  } else {
    stored.warnings.emplace_back("its cell has no size; took the spacing to be 1");
  }
}

}  // namespace

Reader openMrc(const OpenFile& file) {
  const MrcHeader header = readMrcHeader(file.bytes.view());
  StoredVolume stored;
  stored.scalar = scalarOfMode(header);
  stored.big_endian = header.big_endian;
  for (int i = 0; i < 3; ++i) {
    stored.axes.push_back({static_cast<std::uint64_t>(header.integer(kSizes + i)), i});
  }
  // Space groups from 401 mark a stack of volumes, each of MZ sections.
  const int depth = header.integer(kIntervals + 2);
  if (header.integer(kSpaceGroup) > 400 && header.integer(kSpaceGroup) <= 630 && depth > 0 &&
      stored.axes[2].size % depth == 0) {
    stored.axes.push_back({stored.axes[2].size / depth});
    stored.axes[2].size = depth;
  }
  place(header, stored);
  if (header.integer(kExtendedBytes) < 0) fail("NSYMBT, the extended header's size, is negative");
  stored.data = file.bytes.from(kHeaderBytes + header.integer(kExtendedBytes));
  return volumeReader(std::move(stored));
}

}  // namespace metamarch::io
