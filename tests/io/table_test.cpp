#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Table = FileTest;

const std::vector<Vec3> kCentres = {{1.5, -2, 1234.25}, {4, 5.5, 6}};

TEST_F(Table, ReadsAsPeopleSaveIt) {
  for (const char* text : {
           "x,y,z\n1.5,-2,1234.25\n4,5.5,6\n",
           "1.5,-2,1234.25\n4,5.5,6",
           "\xef\xbb\xbfX,Y,Z\r\n1.5,-2,1234.25\r\n\r\n4,5.5,6\r\n,,\r\n",
           "x,y,z\r1.5,-2,1234.25\r4,5.5,6\r",
           "sep=;\nx;y;z\n1,5;-2;1.234,25\n4;5,5;6\n",
           "x\ty\tz\n1,5\t\u22122\t1\u00a0234,25\n4\t5,5\t6\n",
           "x,y,z\n\"1,5\",-2,\"1234,25\"\n4,\"5,5\",6\n",
           "x,y,z\n1.5,-2,\"1,234.25\"\n4,5.5,6\n",
           "Run 3 of 12,,\n,,\n# 1 2 3\nx , y , z,\nmm,mm,mm\n+1.5, -2, 1.23425E3,\n4, 5.5, 6,\n",
           "\"id\",\"Points:2\",\"Points:1\",\"Points:0\"\n0,1234.25,-2,1.5\n1,6,5.5,4\n",
           "note,Pos X (m),Pos Y (m),Pos Z (m)\n\"a, \"\"b\"\"\nc\",1.5,-2,1234.25\n,4,5.5,6\n",
           "vx,vy,vz,x_mm,y_mm,z_mm\n9,9,9,1.5,-2,1234.25\n9,9,9,4,5.5,6\nTotal,18,18,5.5,3.5,1\n",
           "# id x y z\n  7   1.5\t-2 1234.25\n  8   4 5.5 6\n",
           "//X,Y,Z,Intensity\n1.5,-2,1234.25,7\n4,5.5,6,8\n",
           "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 1234.25\n\"2\" 4 5.5 6\n",
           "id,Easting,Northing,Elevation\n1,1.5,-2,1234.25\n2,4,5.5,6\n",
           " x y z\n0 1.5 -2 1234.25\n7 4 5.5 6\n",
           "x,y,z\n0,1.5,-2,1234.25\n1,4,5.5,6\n",
           ",x,y,z\n1,1.5,-2,1234.25\n2,NA,NA,NA\n3,,,\n4,4,5.5,6\n",
           "1,5 -2 1234,25\n4 5,5 6\n",
           "0,1,2\n1.5,-2.0,1234.25\n4e+00,5.5,6.0\n",
           ",0,1,2\n0,1.5,-2,1234.25\n1,4,5.5,6\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(centresOf(read("A.CSV", text)), kCentres);
  }
}

TEST_F(Table, SaysWhenWholeNumbersLeaveANumberedHeaderInDoubt) {
  const FileFrame frame = read("a.csv", "0,1,2\n7,3,5\n4,5,6\n");
  EXPECT_EQ(centresOf(frame).size(), 3);
  EXPECT_THAT(frame.warnings, ElementsAre(HasSubstr("delete it if it is a header")));
}

TEST_F(Table, SaysWhatItLeavesOut) {
  EXPECT_THAT(read("a.csv", "x,y,z\n10,1,1,0.5\n20,2,1,0.5\n").warnings,
              ElementsAre(HasSubstr("took the first column to number the rows")));
  EXPECT_THAT(read("a.csv", "C,0,0,0\nO,1.2,0,0\nH,NA,NA,NA\n").warnings,
              ElementsAre(HasSubstr("no position: 1")));
}

TEST_F(Table, SaysWhenXLooksLikeARowNumber) {
  std::string text = " x y z note\n";
  for (int row = 0; row < 100; ++row) text += std::to_string(row) + " 0.5 1.5 2.5 \n";
  EXPECT_THAT(read("a.txt", text).warnings, ElementsAre(HasSubstr("row number")));
  EXPECT_THAT(remediesFor("a.txt", text), ElementsAre(Remedy{Parameter::kColumns, "2,3,4"}));
}

TEST_F(Table, PointsGroupThousandsWhereCommasAreDecimal) {
  EXPECT_THAT(centresOf(read("a.tsv", "x\ty\tz\n1.234\t2\t3\n4,5\t5\t6\n")),
              ElementsAre(Vec3{1234, 2, 3}, Vec3{4.5, 5, 6}));
}

std::string utf16(std::u16string_view units, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : units) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_F(Table, ReadsUtf16InEitherByteOrder) {
  for (const bool big_endian : {false, true}) {
    const std::string text =
        utf16(u"\ufeffé\t高\t𝑧\r\n1.5\t-2\t1234.25\r\n4\t5.5\t6\r\n", big_endian);
    EXPECT_EQ(centresOf(read("a.txt", text, {.columns = {"é", "高", "𝑧"}})), kCentres);
  }
}

TEST_F(Table, RefusesUtf16ThatIsDamagedOrHasNoMark) {
  for (const bool big_endian : {false, true}) {
    EXPECT_THAT(refusal("a.txt", utf16(u"12 3\n45 6\n", big_endian)), HasSubstr("byte-order mark"));
    EXPECT_THAT(refusal("a.txt", utf16(u"高\n12 3\n", big_endian)), HasSubstr("byte-order mark"));
    EXPECT_THAT(refusal("a.txt", utf16(u"\ufeff1 2 3", big_endian) + '4'), HasSubstr("truncated"));
    EXPECT_THAT(refusal("a.txt", utf16(u"\ufeff1 2 3\xd800\n", big_endian)), HasSubstr("damaged"));
  }
}

TEST_F(Table, IgnoresPaddingWithNul) {
  EXPECT_EQ(centresOf(read("a.txt", "1.5 -2 1234.25\n4 5.5 6\n" + std::string(9, '\0'))), kCentres);
}

TEST_F(Table, FindsRadiusAndColour) {
  for (const char* text :
       {"x,y,z,r,R,G,B\n1,2,3,0.5,255,85,51\n", "Colour,x,y,z,Diameter\n#ff5533,1,2,3,1\n",
        "x,y,z,red,green,blue,pscale\n1,2,3,1,0.333,0.2,0.5\n"}) {
    SCOPED_TRACE(text);
    const auto particles = std::get<Particles>(read("a.csv", text).source);
    ASSERT_EQ(particles.radii.size() + particles.colors.size(), 2);
    EXPECT_EQ(particles.radii[0], 0.5);
    EXPECT_EQ(particles.colors[0], (Color{255, 85, 51}));
  }
  EXPECT_TRUE(
      std::get<Particles>(read("a.csv", "x,y,z,r,g,b\n1,2,3,9,9,9\n").source).radii.empty());
}

TEST_F(Table, AmbiguityNamesTheOptionThatSettlesIt) {
  const char* marks = "x\ty\tz\n1,500\t20\t30\n";
  const auto either_mark = ElementsAre(Remedy{Parameter::kDecimalMark, "comma"},
                                       Remedy{Parameter::kDecimalMark, "point"});
  EXPECT_THAT(refusal("a.tsv", marks), HasSubstr("line 2: '1,500'"));
  EXPECT_THAT(remediesFor("a.tsv", marks), either_mark);
  EXPECT_EQ(centresOf(read("a.tsv", marks, {.decimal_mark = ','}))[0][0], 1.5);
  EXPECT_EQ(centresOf(read("a.tsv", marks, {.decimal_mark = '.'}))[0][0], 1500);
  EXPECT_THAT(remediesFor("a.csv", "x;y;z\n1.500;20;30\n"), either_mark);

  const std::string rows = "0,1.5,-2,1234.25\n1,4,5.5,6\n";
  EXPECT_THAT(remediesFor("a.csv", rows), ElementsAre(Remedy{Parameter::kColumns, "2,3,4"},
                                                      Remedy{Parameter::kColumns, "1,2,3"}));
  EXPECT_EQ(centresOf(read("a.csv", rows, {.columns = {"2", "3", "4"}})), kCentres);
  EXPECT_THAT(remediesFor("a.csv", "n,a,b,c\n" + rows),
              ElementsAre(Remedy{Parameter::kColumns, "2,3,4"}));
  EXPECT_EQ(centresOf(read("a.csv", "n,a,b,c\n" + rows, {.columns = {"A", "b", "c"}})), kCentres);
}

TEST_F(Table, ABadRowIsNamedAndNeverSkipped) {
  EXPECT_THAT(refusal("a.csv", "x,y,z\nn/a,2,3\n4,5,6\n"),
              HasSubstr("a.csv: line 2: column 'x': 'n/a'"));
  EXPECT_THAT(refusal("a.csv", "1,,3\n4,5,6\n"), HasSubstr("line 1: column 2 is empty"));
  EXPECT_THAT(refusal("a.csv", "x,y,z,id\n1,2,3,4\n5,6,7"), HasSubstr("line 3: the row has 3"));
  EXPECT_THAT(refusal("a.csv", "x,y,z\n1,5,2,5,3,5\n"), HasSubstr("decimal commas"));
  EXPECT_THAT(refusal("a.csv", "x,y,z,r\n1,2,3,-1\n"), HasSubstr("line 2: the radius"));
  EXPECT_THAT(refusal("a.csv", "x (m),y (m),z (m),r (mm)\n1,2,3,4\n"),
              HasSubstr("different units"));
}

TEST_F(Table, LeavesOutNanWithAWarning) {
  const FileFrame frame = read("a.csv", "x,y,z,r\nnan,0,0,9\n1.5,-2,1234.25,1\n4,5.5,6,2\n");
  EXPECT_EQ(centresOf(frame), kCentres);
  EXPECT_EQ(std::get<Particles>(frame.source).radii[0], 1);
  EXPECT_THAT(frame.warnings, ElementsAre(HasSubstr("1 of 3 particles left out")));
}

TEST_F(Table, NeverMergesFrames) {
  for (const char* text : {"time,x,y,z\n0,0,0,0\n0.5,1.5,-2,1234.25\n0,1,1,1\n0.5,4,5.5,6\n",
                           "x,y,z\n0,0,0\nx,y,z\n1.5,-2,1234.25\n4,5.5,6\n"}) {
    const InputFile file(write("a.csv", text));
    ASSERT_EQ(file.frames(), 2);
    EXPECT_EQ(centresOf(file.read(1)), kCentres);
  }
  EXPECT_EQ(centresOf(read("a.csv", "x,y,z,time\n1.5,-2,1234.25,1\n4,5.5,6,2\n")), kCentres);
}

}  // namespace
}  // namespace metamarch
