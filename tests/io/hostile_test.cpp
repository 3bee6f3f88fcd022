// Files that are cut short, damaged or lying.
#include <random>

#include "tests/io/files.hpp"
#include "tests/io/read_bytes.hpp"

namespace metamarch {
namespace {

using testing::HasSubstr;
using HostileFile = FileTest;

const std::string kFolder(kFormatsFolder);

TEST_F(HostileFile, ABinaryVolumeCutAnywhereIsRefused) {
  for (const char* name :
       {"plain_3x4x5_int16.raw", "plain_c_order_half.npy", "points_radii.npy", "skew_frames.nii.gz",
        "skew_version2_big_endian.nii", "skew_frames_first.nrrd", "spaced.nrrd",
        "spaced_frames.mrc", "turn_frames.mha", "points_radii_colors_big_endian.ply",
        "plain_frames_tiled.tif", "sized_frames_in_a_row.tif", "oblique_multiframe.dcm"}) {
    const std::string bytes = contentsOf(kFolder + name);
    ASSERT_TRUE(readsSoundly(name, bytes)) << name;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_FALSE(readsSoundly(name, bytes.substr(0, size))) << name << " cut to " << size;
    }
  }
}

TEST_F(HostileFile, TextCutInItsDataIsRefused) {
  for (const char* name :
       {"skew.cube", "skew_ascii.nrrd", "spaced_ascii.vtk", "spaced_binary.vtk", "atoms_frames.xyz",
        "atoms_frames.pdb", "atoms_frames.cif", "points_radii_colors_ascii.ply",
        "every_key_v1.json", "turn_ascii.vti", "plain_deflated.npz", "points_radii_colors_zlib.vtu",
        "points_radii_colors.bgeo", "atoms_frames.lammpstrj"}) {
    const std::string bytes = contentsOf(kFolder + name);
    EXPECT_FALSE(readsSoundly(name, bytes.substr(0, bytes.size() - 25))) << name;
  }
}

TEST_F(HostileFile, AHugePromiseIsRefusedWithoutAllocating) {
  const std::string nrrd =
      "NRRD0004\ntype: double\ndimension: 3\nsizes: 4000 4000 4000\nencoding: ";
  const std::string vtk = "# vtk DataFile Version 3.0\nx\nASCII\nDATASET POLYDATA\n";
  const std::pair<std::string, std::string> files[] = {
      {"a.nrrd", nrrd + "raw\n\n1234"},
      {"a.nrrd", nrrd + "ascii\n\n1 2 3 4"},
      {"a.nrrd", nrrd + "gzip\n\n" + contentsOf(kFolder + "skew_detached.raw.gz")},
      {"a.cube", "\n\n0 0 0 0\n4000 1 0 0\n4000 0 1 0\n4000 0 0 1\n1 2 3\n"},
      {"a.vtk", vtk + "POINTS 99999999999 float\n1 2 3\n"},
      {"a.ply",
       "ply\nformat ascii 1.0\nelement vertex 99999999999\nproperty float x\n"
       "property float y\nproperty float z\nend_header\n1 2 3\n"},
      {"a.xyz", "99999999999\n\nC 1 2 3\n"},
  };
  for (const auto& [name, bytes] : files) EXPECT_THAT(refusal(name, bytes), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a_40000x2x2_uint8.raw", "1"), HasSubstr("the limit is 32768"));
}

TEST_F(HostileFile, PackedDataIsReadAcrossMembersAndChecked) {
  const std::string member = contentsOf(kFolder + "skew_detached.raw.gz");  // 3 x 4 x 5 samples.
  const std::string header =
      "NRRD0004\ntype: ushort\nendian: big\ndimension: 3\nsizes: 3 4 10\nencoding: gzip\n\n";
  const std::vector<double> values = valuesOf(read("a.nrrd", header + member + member));
  ASSERT_EQ(values.size(), 120);
  EXPECT_EQ(values[59], 432);
  EXPECT_EQ(values[119], 432);
  EXPECT_THAT(refusal("a.nrrd", header + member), HasSubstr("truncated"));
  std::string damaged = member;
  damaged[damaged.size() - 8] ^= 1;  // In the checksum.
  EXPECT_THAT(refusal("a.nrrd", header + member + damaged), HasSubstr("damaged"));
}

TEST_F(HostileFile, WhatIsNotDataIsNamed) {
  EXPECT_THAT(refusal("a.nii", ""), HasSubstr("a.nii: the file is empty"));
  EXPECT_THAT(refusal("a.docx", "x"), HasSubstr("unknown format '.docx'"));
  EXPECT_THAT(refusal("a.npy", "version https://git-lfs.github.com/spec/v1\n"),
              HasSubstr("Git LFS"));
  std::filesystem::create_directory(folder_ / "a.csv");
  EXPECT_THAT(errorFrom([&] { InputFile(folder_ / "a.csv").read(); }), HasSubstr("is a folder"));
}

void mutate(std::string& bytes, std::mt19937& random) {
  constexpr std::string_view kPieces[] = {"-1", "0", "99999999999", "nan", "1e999",
                                          "\n", " ", "\"",          ",",   "\xff\xff\xff\x7f"};
  const std::size_t at = random() % (bytes.size() + 1);
  const std::string_view piece = kPieces[random() % std::size(kPieces)];
  const std::size_t kind = random() % 4;
  if (kind == 0) bytes.replace(at, 1, 1, static_cast<char>(random()));
  if (kind == 1) bytes.replace(at, piece.size(), piece);
  if (kind == 2) bytes.insert(at, piece);
  if (kind == 3) bytes.erase(at, random() % 16);
}

TEST_F(HostileFile, MutantsAreReadSoundlyOrRefused) {
  std::mt19937 random(7);
  for (const std::string& name : formatFiles({"plain", "oblique", "sized", "spaced", "turn", "skew",
                                              "points", "atoms", "every", "two"})) {
    const std::string original = contentsOf(kFolder + name);
    for (int i = 0; i < 300; ++i) {
      std::string bytes = original;
      for (int n = 0; n <= i % 3; ++n) mutate(bytes, random);
      ASSERT_NO_THROW(readsSoundly(kFolder + name, bytes)) << name << ", mutant " << i;
    }
  }
}

}  // namespace
}  // namespace metamarch
