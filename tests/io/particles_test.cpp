#include "tests/io/files.hpp"

namespace metamarch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using ParticleFile = FileTest;

std::vector<float> radiiOf(const FileFrame& frame) {
  const std::span radii = std::get<Particles>(frame.source).radii;
  return {radii.begin(), radii.end()};
}

TEST_F(ParticleFile, GivesWhatItsUsualLibraryWrote) {
  for (const std::string& name : formatFiles({"points", "atoms"})) {
    SCOPED_TRACE(name);
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    const InputFile file(std::string(kFormatsFolder) + name);
    ASSERT_EQ(file.frames(), has("frames") ? 2 : 1);
    const FileFrame frame = file.read(file.frames() - 1);
    const double f = has("frames") ? 1 : 0;
    EXPECT_THAT(centresOf(frame),
                ElementsAre(Vec3{1.5 + f, f - 2.25, 3 + f}, Vec3{f, 4.5 + f, f - 1},
                            Vec3{f - 6.125, 0.5 + f, 2 + f}));
    const std::span span = std::get<Particles>(frame.source).colors;
    const std::vector<Color> colors(span.begin(), span.end());
    if (has("atoms")) {
      EXPECT_THAT(radiiOf(frame), ElementsAre(1.7F, 1.52F, testing::Gt(1)));
      EXPECT_GT(colors.at(1).r, 4 * colors.at(1).b) << "oxygen is red";
      EXPECT_EQ(frame.units, "angstrom");
      continue;
    }
    EXPECT_EQ(radiiOf(frame),
              (has("radii") ? std::vector{0.5F, 0.75F, 1.25F} : std::vector<float>()));
    const std::vector<Color> painted = {{255, 0, 0}, {0, 128, 0}, {10, 20, 30}};
    EXPECT_EQ(colors, has("colors") ? painted : std::vector<Color>());
  }
}

Color firstColorOf(const FileFrame& frame) {
  const std::span colors = std::get<Particles>(frame.source).colors;
  return colors.empty() ? Color{} : colors[0];
}

TEST_F(ParticleFile, PlyColoursRunAsFarAsTheirTypeSays) {
  const auto color = [&](const std::string& type, const std::string& values) {
    std::string text = "ply\nformat ascii 1.0\nelement vertex 1\n";
    for (const char* name : {"x", "y", "z", "red", "green", "blue"})
      text += "property " + type + ' ' + name + '\n';
    return firstColorOf(read("a.ply", text + "end_header\n0 0 0 " + values + '\n'));
  };
  EXPECT_EQ(color("float", "1.001 0.2 0"), (Color{255, 51, 0}));
  EXPECT_EQ(color("float", "255 51 0"), (Color{255, 51, 0}));
  EXPECT_EQ(color("uchar", "1 1 0"), (Color{1, 1, 0}));
  EXPECT_EQ(color("ushort", "255 0 0"), (Color{1, 0, 0}));
}

TEST_F(ParticleFile, AnAssemblysModelsAreOneMolecule) {
  const std::string models = contentsOf(std::string(kFormatsFolder) + "atoms_frames.pdb");
  for (const char* name : {"a.pdb1", "a.PDB12"}) {
    EXPECT_EQ(InputFile(write(name, models)).frames(), 1);
    EXPECT_EQ(centresOf(read(name, models)).size(), 6);
  }
}

TEST_F(ParticleFile, PdbNamesGiveTheElementWhereItsColumnIsEmpty) {
  const auto radius = [&](const std::string& name_and_residue) {
    return radiiOf(read("a.pdb",
                        "ATOM      1 " + name_and_residue + " A   1       0.000   0.000   0.000\n"))
        .at(0);
  };
  EXPECT_EQ(radius("FE   HEM"), 1.26F);
  EXPECT_EQ(radius("CL1  LIG"), 1.75F);
  EXPECT_EQ(radius(" F1  LIG"), 1.47F);
  EXPECT_EQ(radius("CA   ALA"), 1.7F);
  EXPECT_EQ(radius("HG21 THR"), 1.2F);
}

TEST_F(ParticleFile, ExtendedXyzFindsItsOwnPropertiesAndColours) {
  for (const std::string start : {"Properties = ", "old_properties=a:R:3:pos:R:3 properties=",
                                  "note=\"Properties=pos:R:3 \\\" x\" it's Properties= "}) {
    const FileFrame frame = read(
        "a.xyz", "1\n" + start + "species:S:1:vel:R:3:pos:R:3:color:R:3\nO 9 9 9 1 2 3 0 0.2 1\n");
    EXPECT_THAT(centresOf(frame), ElementsAre(Vec3{1, 2, 3})) << start;
    EXPECT_EQ(firstColorOf(frame), (Color{0, 51, 255}));
    EXPECT_THAT(radiiOf(frame), ElementsAre(1.52F));
  }
}

TEST_F(ParticleFile, KeepsDetailFarFromZero) {
  const auto centres =
      centresOf(read("a.xyz", "4500000.001 -6200000.002 5\n4500001.003 -6200000 5\n"));
  EXPECT_NEAR(centres.at(0)[0], 4500000.001, 1e-7);
  EXPECT_NEAR(centres.at(0)[1], -6200000.002, 1e-7);
  EXPECT_NEAR(centres.at(1)[0], 4500001.003, 1e-7);
}

TEST_F(ParticleFile, XyzComesInManyStyles) {
  for (const char* text : {
           "2\n\nC 1.5 2 3\nO 4 5 6\n",
           "My title\n\n 2 \r\nenergy -1.5 2 3\r\nc1 1.5 2 3 0.1\r\n\r\nO2\t4 5 6 0.2\r\n\r\n",
           "2\natomic numbers\n6 1.5 2 3\n8 4 5 6",
           "2\nC 1.5 2 3\nO 4 5 6\n",
           "2\nx\nC;1,5;2;3\nO;4;5;6\n",
           "2\nx\nC, 1.5, 2, 3\nO, 4, 5, 6\n",
           "2\nProperties=id:I:1:pos:R:3:species:S:1\n7 1.5 2 3 C\n8 4 5 6 O\n",
           "C 1.5 2 3\nO 4 5 6\n",
       }) {
    SCOPED_TRACE(text);
    const FileFrame frame = read("a.XYZ", text);
    EXPECT_THAT(centresOf(frame), ElementsAre(Vec3{1.5, 2, 3}, Vec3{4, 5, 6}));
    EXPECT_THAT(radiiOf(frame), ElementsAre(1.7F, 1.52F));
  }
  EXPECT_THAT(centresOf(read("a.xyz", "2\n1 2 3\n4 5 6\n")),
              ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}));
  EXPECT_THAT(radiiOf(read("a.xyz", "1\nAtoms. Timestep: 0\n1 1 2 3\n")), ElementsAre());
}

TEST_F(ParticleFile, XyzCountMustBeRight) {
  EXPECT_THAT(refusal("a.xyz", "3\nx\nC 1 2 3\nO 4 5 6\n"), HasSubstr("line 1: truncated"));
  EXPECT_THAT(refusal("a.xyz", "2\nx\nC 1 2 3\n1\nx\nO 4 5 6\n"), HasSubstr("holds 1"));
  EXPECT_THAT(refusal("a.xyz", "1\nx\nC 1 2 3\nO 4 5 6\n"), HasSubstr("line 4: there are more"));
  EXPECT_THAT(refusal("a.xyz", "1\nx\nC 1 two 3\n"), HasSubstr("line 3: 'two'"));
}

TEST_F(ParticleFile, PdbTellsCalciumFromAnAlphaCarbon) {
  const FileFrame frame = read("a.pdb",
                               "ATOM      1  CA  MET A   1    -100.000-200.000-300.000\n"
                               "ATOM      2 HG11 VAL A   2       0.000   0.000   0.000\n"
                               "HETATM    3 CA    CA A   3       1.000   1.000   1.000\n");
  EXPECT_THAT(radiiOf(frame), ElementsAre(1.7F, 1.2F, 2.31F));
  EXPECT_EQ(centresOf(frame)[0], (Vec3{-100, -200, -300}));
}

TEST_F(ParticleFile, PdbFramesMayEndWithEndAlone) {
  const std::string frame = "ATOM      1  N   MET A   1       1.000   2.000   3.000\nEND\n";
  EXPECT_EQ(InputFile(write("a.pdb", frame + frame + frame)).frames(), 3);
}

TEST_F(ParticleFile, MmcifFollowsTheSyntax) {
  const std::string start = "data_a\n_note\n;loop_\n_atom_site.id\n;\n_b '_atom_site.it's' # '\n";
  const FileFrame frame = read(
      "a.cif", start + "LOOP_\n_atom_site.label_atom_id _atom_site.Cartn_z\n_ATOM_SITE.CARTN_Y\n" +
                   "_atom_site.Cartn_x\n\"O5'\" 3 2\n1.5(2)\n#\n'C 1' 6 5 4\nloop_\n_other.a 1\n");
  EXPECT_THAT(centresOf(frame), ElementsAre(Vec3{1.5, 2, 3}, Vec3{4, 5, 6}));
  EXPECT_THAT(radiiOf(frame), ElementsAre(1.52F, 1.7F));
  EXPECT_THAT(centresOf(read("a.cif", start + "_atom_site.Cartn_x 1\n_atom_site.Cartn_y 2\n" +
                                          "_atom_site.Cartn_z 3\n")),
              ElementsAre(Vec3{1, 2, 3}));
}

}  // namespace
}  // namespace metamarch
