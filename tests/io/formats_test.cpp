// What is particular to DICOM series, TIFF stacks and files of several arrays.
#include "metamarch/input.hpp"
#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string fixture(const std::string& name) {
  return std::string(kFormatsFolder) + name;
}

std::string replaced(std::string bytes, const std::string& from, const std::string& to) {
  return bytes.replace(bytes.find(from), from.size(), to);
}

class Series : public FileTest {
 protected:
  Series() { std::filesystem::copy(fixture("series"), folder_); }

  std::string refusalOfFolder() const {
    return errorFrom([&] { InputFile(folder_).read(); });
  }
};

TEST_F(Series, IsTheSameFromItsFolderOrAnyFileInEveryCompression) {
  const FileFrame whole = InputFile(fixture("oblique_multiframe.dcm")).read();
  write("notes.txt", "not a slice");
  for (const char* name : {"", "a_implicit", "c_jpeg.dcm"}) {
    const InputFile file(folder_ / name);
    EXPECT_EQ(file.paths().size(), 5);
    EXPECT_EQ(valuesOf(file.read()), valuesOf(whole));
    EXPECT_EQ(std::get<Volume>(file.read().source).transform,
              std::get<Volume>(whole.source).transform);
  }
}

TEST_F(Series, NamesAGapAndIsStackedEvenlyOnlyIfAsked) {
  std::filesystem::remove(folder_ / "e_jpeg_2000.dcm");
  EXPECT_THAT(refusalOfFolder(), HasSubstr("unevenly spaced, from 0.5 to 1 mm"));
  EXPECT_EQ(valuesOf(InputFile(folder_, {.spacing = Vec3{1, 1, 1}}).read()).size(), 48);
}

TEST_F(Series, NamesAnotherSeriesInItsFolderAndNotThePatient) {
  write("other.dcm", replaced(contentsOf(folder_ / "b_rle.dcm"), "2.25.7", "2.25.8"));
  EXPECT_THAT(refusalOfFolder(), AllOf(HasSubstr("2 DICOM series"), HasSubstr("other.dcm"),
                                       testing::Not(HasSubstr("Withheld"))));
  EXPECT_EQ(InputFile(folder_ / "b_rle.dcm").paths().size(), 5);
  EXPECT_THAT(errorFrom([&] { InputFile(folder_ / "other.dcm").read(); }), HasSubstr("one slice"));
}

TEST_F(Series, NamesASliceThatIsCutShortOrIsThereTwice) {
  const std::string slice = contentsOf(folder_ / "c_jpeg.dcm");
  write("copy.dcm", slice);
  EXPECT_THAT(refusalOfFolder(), HasSubstr("is there twice"));
  write("copy.dcm", slice.substr(0, slice.size() - 20));
  EXPECT_THAT(refusalOfFolder(), HasSubstr("copy.dcm: truncated"));
}

TEST_F(Series, RefusesASliceLargerThanItsPackedPixelsCanFill) {
  using namespace std::string_literals;
  std::string slice = contentsOf(folder_ / "b_rle.dcm");
  for (const std::string& rows_or_columns : {"\x28\0\x10\0US\2\0"s, "\x28\0\x11\0US\2\0"s})
    slice[slice.find(rows_or_columns) + rows_or_columns.size() + 1] = 0x70;
  EXPECT_THAT(refusal("b_rle.dcm", slice), HasSubstr("bytes of packed pixels"));
}

TEST_F(Series, ScalesEachSliceByItself) {
  write("b_rle.dcm", replaced(contentsOf(folder_ / "b_rle.dcm"), "200.0", "300.0"));
  const std::vector<double> values = valuesOf(InputFile(folder_).read());
  EXPECT_THAT((std::array{values.front(), values.back()}), ElementsAre(100, 432));
}

using ArrayFile = FileTest;

TEST_F(ArrayFile, ListsItsArraysAndReadsTheOneAskedFor) {
  const Input usual(fixture("turn_base64.vti"));
  EXPECT_THAT(usual.arrays(), ElementsAre("some values", "in cells"));
  EXPECT_THAT(usual.load().warnings.at(0).remedies, ElementsAre(Remedy{Parameter::kArray}));
  const FileFrame cells = InputFile(fixture("turn_base64.vti"), {.array = "in cells"}).read();
  EXPECT_THAT(std::get<Volume>(cells.source).dims, ElementsAre(2, 3, 4));
  EXPECT_EQ(valuesOf(cells).back(), 23);
  EXPECT_THAT(cells.warnings, testing::IsEmpty());
  EXPECT_EQ(centresOf(InputFile(fixture("plain_deflated.npz"), {.array = "points"}).read()).size(),
            3);
  EXPECT_EQ(Input(fixture("spaced_ascii.vtk")).array(), "some values");
  for (const auto& [name, words] : {std::pair{"plain_stored.npz", "it has 'level', 'values'"},
                                    {"spaced.nrrd", "no array to choose"}})
    EXPECT_THAT(errorFrom([&, path = fixture(name)] { InputFile(path, {.array = "phi"}).read(); }),
                HasSubstr(words));
}

using KnownFormat = FileTest;

TEST_F(KnownFormat, ThatIsNotReadIsNamedWithAWayToConvertIt) {
  EXPECT_THAT(refusal("a.h5", "x"), AllOf(HasSubstr("HDF5"), HasSubstr("h5py")));
  EXPECT_THAT(remediesFor("a.h5", "x"), testing::IsEmpty());
  EXPECT_THAT(refusal("a.bgeo", "\x7fNSJb"), HasSubstr(".bhclassic"));
  EXPECT_THAT(
      refusal("a.vti", replaced(contentsOf(fixture("turn_base64_zlib.vti")), "ZLib", "LZ4")),
      HasSubstr("save it with zlib"));
}

TEST_F(KnownFormat, InAVariantThatIsNotReadIsRefusedAndNotMisread) {
  using namespace std::string_literals;
  // RowsPerStrip, which is 4, becomes ImageDepth.
  EXPECT_THAT(refusal("a.tif", replaced(contentsOf(fixture("plain_lzw.tif")), "\x16\x01\x04\0"s,
                                        "\xe5\x80\x04\0"s)),
              HasSubstr("a page for each slice"));
  const std::string bits_allocated = "\x28\0\0\1US\2\0"s;
  EXPECT_THAT(refusal("a.dcm", replaced(contentsOf(fixture("oblique_multiframe.dcm")),
                                        bits_allocated + '\x10', bits_allocated + '\1')),
              HasSubstr("3D Slicer"));
}

TEST_F(KnownFormat, IsFoundByItsFirstBytesUnderAnyName) {
  EXPECT_EQ(InputFile(write("dump.melt", contentsOf(fixture("atoms_frames.lammpstrj")))).frames(),
            2);
}

using NumberedFiles = FileTest;

TEST_F(NumberedFiles, OfOneTiffPageEachAreOneVolume) {
  std::filesystem::copy(fixture("slices"), folder_);
  for (const char* name : {"z_10.tif", "z_##.tif"}) {
    const Input input((folder_ / name).string());
    EXPECT_EQ(input.frames(), 1);
    EXPECT_THAT(std::get<Volume>(input.load().source).dims, ElementsAre(3, 4, 5));
  }
  EXPECT_EQ(valuesOf(InputFile(folder_ / "z_9.tif").read()),
            valuesOf(InputFile(fixture("plain_lzw.tif")).read()));
}

TEST_F(NumberedFiles, HaveOnePlaceForTheNumberAndAStarIsAGlob) {
  EXPECT_THAT(errorFrom([] { numberedPath("a_%02d_####.ply", 7); }),
              HasSubstr("2 places for a number"));
  EXPECT_EQ(numberedPath("a*_##.ply", 7), "a*_07.ply");
  for (const char* name : {"run_a_10.csv", "run_a_9.csv", "notes.csv"})
    write(name, "x,y,z\n0,0,0\n");
  for (const char* pattern : {"*.csv", "run_*_*.csv"})
    EXPECT_THAT(Input((folder_ / pattern).string()).paths(),
                ElementsAre(folder_ / "run_a_9.csv", folder_ / "run_a_10.csv"));
}

}  // namespace
}  // namespace metamarch
