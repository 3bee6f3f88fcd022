#include <cstring>
#include <numbers>

#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using VolumeFile = FileTest;

const std::string kEightBytes = "\1\2\3\4\5\6\7\10";
const std::string kNrrd = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\n";
const std::string kMeta = "NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\n";

void expectTransform(const FileFrame& frame, const Affine& expected) {
  const Affine& actual = std::get<Volume>(frame.source).transform;
  for (int i = 0; i < 12; ++i) {
    EXPECT_NEAR(actual[i / 4][i % 4], expected[i / 4][i % 4], 1e-5) << "entry " << i;
  }
}

void expectOneToEight(const FileFrame& frame) {
  EXPECT_THAT(valuesOf(frame), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

std::vector<double> ramp(std::size_t frame) {
  std::vector<double> values;
  for (int k = 0; k < 5; ++k) {
    for (int j = 0; j < 4; ++j) {
      for (int i = 0; i < 3; ++i) values.push_back(i + 10 * j + 100 * k + 1000.0 * frame);
    }
  }
  return values;
}

TEST_F(VolumeFile, MrcBytesAreUnsignedIfTheirRangeSaysSo) {
  const auto brightest = [&](float least, float most) {
    std::array<std::int32_t, 256> header{2, 2, 2};
    header[19] = std::bit_cast<std::int32_t>(least);
    header[20] = std::bit_cast<std::int32_t>(most);
    return valuesOf(read("a.mrc", std::string(reinterpret_cast<char*>(header.data()), 1024) +
                                      std::string(8, '\xc8')))[0];
  };
  EXPECT_EQ(brightest(0, 200), 200);
  EXPECT_EQ(brightest(-56, 127), -56);
  EXPECT_EQ(brightest(0, -1), -56);
}

TEST_F(VolumeFile, MetaImageKeysAreCaseSensitiveAndRanked) {
  const auto with = [&](const std::string& keys) {
    return read("a.mha", kMeta + keys + "ElementDataFile = LOCAL\n" + kEightBytes);
  };
  const Affine placed{{{1, 0, 0, 1}, {0, 1, 0, 2}, {0, 0, 1, 3}}};
  expectTransform(
      with("Offset = 1 2 3\norigin = lab 4\norientation = prone\nelement_spacing = 5 5 5\n"),
      placed);
  expectTransform(with("ImagePosition = 1 2 3\nOffset = 7 7 7\n"), placed);
  expectTransform(with("Offset = 1 2 3\nPosition = 7 7 7\n"), placed);
}

TEST_F(VolumeFile, APatternWithoutNumbersHasAFileForEachSlice) {
  write("s01.raw", kEightBytes.substr(0, 4));
  write("s02.raw", kEightBytes.substr(4));
  expectOneToEight(read("a.mhd", kMeta + "ElementDataFile = s%02d.raw\n"));
  expectOneToEight(read("a.mhd", kMeta + "ElementDataFile = s%02d.raw 1\n"));
}

TEST_F(VolumeFile, NrrdAxesAreOfCellsUnlessTheySayOtherwise) {
  const auto with = [&](const std::string& fields) {
    return read("a.nrrd", kNrrd + fields + "axis mins: 0 0 0\nencoding: raw\n\n" + kEightBytes);
  };
  expectTransform(with("spacings: 2 2 2\n"), {{{2, 0, 0, 1}, {0, 2, 0, 1}, {0, 0, 2, 1}}});
  expectTransform(with("axis maxs: 4 4 4\ncenters: node ??? cell\n"),
                  {{{4, 0, 0, 0}, {0, 2, 0, 1}, {0, 0, 2, 1}}});
}

TEST_F(VolumeFile, GivesWhatItsUsualLibraryWrote) {
  const std::pair<std::string, Affine> places[] = {
      {"plain", {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}},
      {"sized", {{{1, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 0.5, 0}}}},
      {"spaced", {{{1, 0, 0, 10}, {0, 2, 0, -20}, {0, 0, 0.5, 30}}}},
      {"turn", {{{0.6, -1.6, 0, 10}, {0.8, 1.2, 0, -20}, {0, 0, -0.5, 30}}}},
      {"oblique", {{{0.6, -1.6, 0, 10}, {0.8, 1.2, 0, -20}, {0, 0, 0.5, 30}}}},
      {"skew", {{{1, 0.25, 0, 10}, {0, -2, 0.5, -20}, {0.125, 0, 0.5, 30}}}}};
  for (const auto& [prefix, transform] : places) {
    for (const std::string& name : formatFiles({prefix})) {
      SCOPED_TRACE(name);
      const InputFile file(std::string(kFormatsFolder) + name);
      ASSERT_EQ(file.frames(), name.find("frames") == std::string::npos ? 1 : 2);
      for (std::size_t k = 0; k < file.frames(); ++k) {
        const FileFrame frame = file.read(k);
        EXPECT_THAT(std::get<Volume>(frame.source).dims, ElementsAre(3, 4, 5));
        EXPECT_EQ(valuesOf(frame), ramp(k));
        expectTransform(frame, transform);
      }
      EXPECT_THAT(errorFrom([&] { file.read(file.frames()); }), HasSubstr("there is no frame"));
    }
  }
}

TEST_F(VolumeFile, ConvertsBetweenRasAndLps) {
  const FileFrame converted =
      InputFile(std::string(kFormatsFolder) + "turn.mhd", {.world = AnatomicalFrame::kRas}).read();
  EXPECT_EQ(converted.world, "RAS");
  EXPECT_EQ(converted.units, "mm");
  expectTransform(converted, {{{-0.6, 1.6, 0, -10}, {-0.8, -1.2, 0, 20}, {0, 0, -0.5, 30}}});

  const std::string las = kNrrd + "space: left-anterior-superior\nencoding: raw\n\n" + kEightBytes;
  expectTransform(read("a.nrrd", las, {.world = AnatomicalFrame::kLps}),
                  {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}}});
  EXPECT_THAT(
      InputFile(std::string(kFormatsFolder) + "spaced.mrc", {.world = AnatomicalFrame::kLps})
          .read()
          .warnings,
      ElementsAre(HasSubstr("not converted")));
}

TEST_F(VolumeFile, TransposesAnArrayLargerThanATile) {
  constexpr int kX = 70, kY = 3, kZ = 131;
  const std::string header = "{'descr': '<u2', 'fortran_order': False, 'shape': (70, 3, 131), }\n";
  std::string bytes =
      std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
  std::vector<double> expected(kX * kY * kZ);
  for (int n = 0; n < kX * kY * kZ; ++n) {
    bytes += {static_cast<char>(n), static_cast<char>(n >> 8)};
    expected[n / (kY * kZ) + kX * (n / kZ % kY + kY * (n % kZ))] = n;
  }
  EXPECT_EQ(valuesOf(read("a.npy", bytes)), expected);
}

TEST_F(VolumeFile, RawNeedsItsSizeAndTypeToFit) {
  expectOneToEight(read("Double_helix_2X2X2_UINT8.RAW", kEightBytes));
  expectOneToEight(read("a.bin", kEightBytes, {.dims = {{2, 2, 2}}, .type = SampleType::kUint8}));
  EXPECT_THAT(remediesFor("a.raw", kEightBytes),
              testing::ElementsAre(Remedy{Parameter::kDims, "64x64x93"},
                                   Remedy{Parameter::kSampleType, "int16"}));
  EXPECT_THAT(refusal("a_2x2x2_int16.raw", kEightBytes), HasSubstr("16 bytes, but it holds 8"));
  EXPECT_THAT(refusal("a_2x2x2_uint8.raw", kEightBytes + kEightBytes), HasSubstr("too long"));
}

TEST_F(VolumeFile, NrrdFindsItsData) {
  write("s01.raw", kEightBytes.substr(0, 4));
  write("s02.raw", kEightBytes.substr(4));
  write("my data.raw", "a line\n??" + kEightBytes);
  for (const char* fields :
       {"encoding: hex\n\n0102 0304\n05060708", "Encoding: TEXT\r\n\r\n1,2 3\t4 5 6 7 8.0",
        "encoding: raw\ndata file: s%02d.raw 1 2 1\n",
        "encoding: raw\ndatafile: LIST\ns01.raw\ns02.raw",
        "encoding: raw\nline skip: 1\nbyte skip: 2\ndata file: my data.raw\n",
        "encoding: raw\nbyte skip: -1\ndata file: ./my data.raw\n"}) {
    SCOPED_TRACE(fields);
    expectOneToEight(read("a.nhdr", kNrrd + fields));
  }
  EXPECT_EQ(InputFile(folder_ / "a.nhdr").paths().size(), 2);
  EXPECT_THAT(refusal("a.nhdr", kNrrd + "encoding: raw\ndata file: gone.raw\n"),
              HasSubstr("gone.raw: cannot open"));
  EXPECT_THAT(refusal("a.nhdr", kNrrd + "encoding: raw\ndata file: s%n 1 2 1\n"),
              HasSubstr("%03d"));
}

TEST_F(VolumeFile, NrrdCentresItsCells) {
  const std::string fields = "axis mins: 0 0 0\naxis maxs: 4 4 4\ncenters: cell node cell\n";
  expectTransform(read("a.nrrd", kNrrd + fields + "encoding: raw\n\n" + kEightBytes),
                  {{{2, 0, 0, 1}, {0, 4, 0, 0}, {0, 0, 2, 1}}});
}

TEST_F(VolumeFile, MetaImageTakesOlderFields) {
  write("a.raw", "???" + kEightBytes);
  const FileFrame frame = read("a.mhd", kMeta + "Position = 1 2 3\nElementSize = 4 5 6\n" +
                                            "HeaderSize = -1\nElementDataFile = a.raw\n");
  expectOneToEight(frame);
  expectTransform(frame, {{{4, 0, 0, 1}, {0, 5, 0, 2}, {0, 0, 6, 3}}});
  expectOneToEight(
      read("a.mha", kMeta + "BinaryData = False\nElementDataFile = LOCAL\n1 2 3 4 5 6 7 8"));
}

TEST_F(VolumeFile, MrcHonoursAxisOrderStartsAndCellAngles) {
  std::array<std::int32_t, 256> words{2, 2, 2, 0, /*starts*/ 1, 0, -2, /*intervals*/ 10, 10, 10};
  const std::array<float, 6> cell{10, 20, 40, 90, 120, 90};
  std::memcpy(&words[10], cell.data(), sizeof cell);
  words[16] = 3;
  words[17] = 1;
  words[18] = 2;
  const FileFrame frame =
      read("a.map", std::string(reinterpret_cast<const char*>(words.data()), 1024) + kEightBytes);
  expectOneToEight(frame);
  const double z = 2 * std::numbers::sqrt3;
  expectTransform(frame, {{{-2, 1, 0, -2}, {0, 0, 2, -4}, {z, 0, 0, z}}});
}

TEST_F(VolumeFile, CubeHasAFrameForEachOrbitalAndFortransNumbers) {
  const InputFile file(write("a.cube",
                             "\n\n-1 0 0 0\n-2 1 0 0\n2 0 1 0\n2 0 0 1\n1 1.0 0 0 0\n2 20\n21\n"
                             "0 1.0D+00 0 5 0 3 0 7\n0 2.0E+00-1.0-120 6 0 4 0 +8\n"));
  ASSERT_EQ(file.frames(), 2);
  expectOneToEight(file.read(1));
  EXPECT_EQ(valuesOf(file.read(0))[5], -1e-120);
  expectTransform(file.read(), Volume().transform);  // A negative count means angstroms.
}

TEST_F(VolumeFile, VtkBitsStartAtTheHighest) {
  EXPECT_EQ(
      valuesOf(
          read("a.vtk",
               "# vtk DataFile Version 3.0\n\nBINARY\nDATASET STRUCTURED_POINTS\n"
               "DIMENSIONS 3 2 2\nPOINT_DATA 12\nSCALARS a bit\nLOOKUP_TABLE default\n\xc1\x90\n")),
      (std::vector<double>{1, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1}));
}

TEST_F(VolumeFile, AnImageOpensThroughTheHeaderBesideIt) {
  const std::string pair = std::string(kFormatsFolder) + "skew_pair";
  EXPECT_EQ(valuesOf(InputFile(pair + ".img").read()), valuesOf(InputFile(pair + ".hdr").read()));
}

TEST_F(VolumeFile, VtkCellDataStandsAtTheCentres) {
  const FileFrame frame =
      read("a.vtk",
           "# vtk DataFile Version 2.0\n\nascii\ndataset structured_points\ndimensions 3 3 3\n"
           "aspect_ratio 2 2 2\ncell_data 8\nscalars v float\n1 2 3 4 5 6 7 8\n");
  expectOneToEight(frame);
  expectTransform(frame, {{{2, 0, 0, 1}, {0, 2, 0, 1}, {0, 0, 2, 1}}});
}

TEST_F(VolumeFile, OutlivesAFileThatIsRewritten) {
  const InputFile file(write("a_2x2x2_uint8.raw", kEightBytes));
  const FileFrame frame = file.read();
  write("a_2x2x2_uint8.raw", "");
  expectOneToEight(frame);
  EXPECT_THAT(errorFrom([&] { file.read(); }), HasSubstr("has changed"));
}

}  // namespace
}  // namespace metamarch
