// NIfTI-1 and NIfTI-2, as one file or a .hdr and .img pair, after the standard's nifti1.h and
// nifti2.h. nifti_clib is not used: it allocates what a header asks for before checking that the
// file holds it, and reports failures only on standard error.
#include <algorithm>
#include <cmath>

#include "io/failure.hpp"
#include "io/inflate.hpp"
#include "io/volume/data_files.hpp"
#include "io/volume/stored_volume.hpp"

namespace metamarch::io {
namespace {

struct Field {
  std::size_t offset;
  SampleType scalar;
};

/// Where the two versions keep the same fields.
struct Layout {
  std::size_t size;
  std::size_t magic;
  Field datatype, dim, pixdim, vox_offset;
  Field scaling;     ///< scl_slope, scl_inter
  Field units;       ///< xyzt_units
  Field codes;       ///< qform_code, sform_code
  Field quaternion;  ///< b, c, d, and then the offset's x, y, z
  Field rows;        ///< srow_x, srow_y, srow_z
};

using enum SampleType;
// clang-format off
constexpr Layout kVersion1 = {
    348, 344, {70, kInt16}, {40, kInt16}, {76, kFloat32}, {108, kFloat32},
    {112, kFloat32}, {123, kUint8}, {252, kInt16}, {256, kFloat32}, {280, kFloat32}};
constexpr Layout kVersion2 = {
    540, 4, {12, kInt16}, {16, kInt64}, {104, kFloat64}, {168, kInt64},
    {176, kFloat64}, {500, kInt32}, {344, kInt32}, {352, kFloat64}, {400, kFloat64}};
// clang-format on

struct NiftiHeader {
  std::string bytes;
  Layout layout{};
  bool big_endian = false;

  double get(const Field& field, std::size_t index = 0) const {
    return Column{&bytes[field.offset], sizeOf(field.scalar), field.scalar, big_endian}.at(index);
  }
  std::string_view magic() const { return std::string_view(bytes).substr(layout.magic, 2); }
};

/// The header starts with its own size, which gives both the version and the byte order.
NiftiHeader readNiftiHeader(std::string_view file) {
  const std::string start = isGzip(file) ? unpackStart(file, kVersion2.size)
                                         : std::string(file.substr(0, kVersion2.size));
  for (const Layout& layout : {kVersion1, kVersion2}) {
    for (const bool big_endian : {false, true}) {
      if (start.size() < 4 || loadAs<std::uint32_t>(start.data(), big_endian) != layout.size) {
        continue;
      }
      checkPromise(layout.size, start.size(), "bytes of header");
      return {start, layout, big_endian};
    }
  }
  fail("not a NIfTI file: it does not start with a header size of 348 or 540");
}

SampleType scalarOfCode(int code) {
  constexpr std::pair<int, SampleType> kCodes[] = {
      {2, kUint8},  {4, kInt16},    {8, kInt32},    {16, kFloat32}, {64, kFloat64},
      {256, kInt8}, {512, kUint16}, {768, kUint32}, {1024, kInt64}, {1280, kUint64}};
  for (const auto& [known, scalar] : kCodes) {
    if (known == code) return scalar;
  }
  fail("datatype " + std::to_string(code) +
       " is not supported; a surface needs real numbers, not colours, bits or complex numbers");
}

std::vector<Axis> axesOf(const NiftiHeader& header) {
  const double rank = header.get(header.layout.dim);
  if (rank < 1 || rank > 7) fail("dim[0], the number of axes, is not from 1 to 7");
  std::vector<Axis> axes;
  for (int i = 0; i < rank; ++i) {
    const double size = header.get(header.layout.dim, i + 1);
    if (size < 0) fail("dim[" + std::to_string(i + 1) + "] is negative");
    if (i >= 3 && size == 0) continue;  // Some writers leave unused axes at zero.
    axes.push_back({static_cast<std::uint64_t>(size), std::min(i, Axis::kFrames)});
  }
  return axes;
}

double spacingOf(const NiftiHeader& header, std::size_t axis) {
  const double spacing = std::abs(header.get(header.layout.pixdim, axis + 1));
  return spacing > 0 ? spacing : 1;
}

void placeByQuaternion(const NiftiHeader& header, StoredVolume& stored) {
  const auto part = [&](int i) { return header.get(header.layout.quaternion, i); };
  // The first part is implied by unit length. Near a half turn, rounding leaves it as noise.
  const double squares = part(0) * part(0) + part(1) * part(1) + part(2) * part(2);
  const bool half_turn = 1 - squares < 1e-7;
  const double length = half_turn ? std::sqrt(squares) : 1;
  const double a = half_turn ? 0 : std::sqrt(1 - squares);
  const double b = part(0) / length;
  const double c = part(1) / length;
  const double d = part(2) / length;
  const double handedness = header.get(header.layout.pixdim) < 0 ? -1 : 1;
  stored.setColumn(0, Vec3{1 - 2 * (c * c + d * d), 2 * (b * c + a * d), 2 * (b * d - a * c)},
                   spacingOf(header, 0));
  stored.setColumn(1, Vec3{2 * (b * c - a * d), 1 - 2 * (b * b + d * d), 2 * (c * d + a * b)},
                   spacingOf(header, 1));
  stored.setColumn(2, Vec3{2 * (b * d + a * c), 2 * (c * d - a * b), 1 - 2 * (b * b + c * c)},
                   spacingOf(header, 2) * handedness);
  stored.setColumn(3, Vec3{part(3), part(4), part(5)});
}

void place(const NiftiHeader& header, StoredVolume& stored) {
  const Layout& layout = header.layout;
  const bool nifti = header.magic() == "n+" || header.magic() == "ni";  // Or else Analyze 7.5.
  if (nifti && header.get(layout.codes, 1) > 0) {
    for (std::size_t i = 0; i < 12; ++i)
      stored.transform[i / 4][i % 4] = header.get(layout.rows, i);
    stored.world = "RAS";
  } else if (nifti && header.get(layout.codes, 0) > 0) {
    placeByQuaternion(header, stored);
    stored.world = "RAS";
  } else {
    for (std::size_t i = 0; i < 3; ++i) stored.transform[i][i] = spacingOf(header, i);
    stored.warnings.emplace_back("it has no sform or qform, so only its spacing is known");
  }
  constexpr const char* kUnits[8] = {"", "m", "mm", "micron", "", "", "", ""};
  if (nifti) stored.units = kUnits[static_cast<int>(header.get(layout.units)) & 7];
}

std::filesystem::path imageBeside(const std::filesystem::path& header) {
  return findBeside(header, {".img", ".img.gz", ".IMG"})
      .value_or(withoutGz(header).replace_extension(".img"));
}

}  // namespace

Reader openNifti(const OpenFile& file) {
  const NiftiHeader header = readNiftiHeader(file.bytes.view());
  const Layout& layout = header.layout;
  StoredVolume stored;
  stored.scalar = scalarOfCode(static_cast<int>(header.get(layout.datatype)));
  stored.big_endian = header.big_endian;
  stored.axes = axesOf(header);
  place(header, stored);
  if (const double slope = header.get(layout.scaling); std::isfinite(slope) && slope != 0) {
    const double intercept = header.get(layout.scaling, 1);
    stored.value_scale = slope;
    stored.value_offset = std::isfinite(intercept) ? intercept : 0;
  }

  const double vox_offset = header.get(layout.vox_offset);
  if (!(vox_offset >= 0 && vox_offset < 0x1p60)) fail("vox_offset is not a place in a file");
  auto offset = static_cast<std::size_t>(vox_offset);
  std::vector<std::filesystem::path> data_files;
  Bytes bytes = file.bytes;
  bool packed = isGzip(bytes.view());
  if (header.magic() == "n+") {
    offset = std::max(offset, layout.size + 4);  // Four bytes say whether extensions follow.
  } else {
    data_files = {imageBeside(file.path)};
    bytes = Bytes::map(data_files[0]);
    packed = data_files[0].extension() == ".gz";
  }
  if (packed) bytes = unpack(bytes.view(), offset + stored.byteCount());
  stored.data = bytes.from(offset);
  Reader reader = volumeReader(std::move(stored));
  reader.data_files = std::move(data_files);
  return reader;
}

}  // namespace metamarch::io
