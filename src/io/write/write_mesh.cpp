#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"
#include "metamarch/io.hpp"

namespace metamarch {

std::string io::attributeWord(const Attribute& attribute) {
  std::string word = attribute.name.empty() ? "attribute" : attribute.name;
  for (char& letter : word) {
    if (letter <= ' ' || letter > '~') letter = '_';
  }
  return word;
}

MeshFormat meshFormatOf(const std::filesystem::path& path) {
  const std::string extension = io::lowerCase(path.extension().string());
  if (extension == ".ply") return MeshFormat::kPly;
  if (extension == ".stl") return MeshFormat::kStl;
  if (extension == ".obj") return MeshFormat::kObj;
  if (extension == ".glb") return MeshFormat::kGlb;
  io::fail(path.string() + ": " +
           (extension.empty() ? "no extension" : "unknown mesh format " + io::quote(extension)) +
           "; the name must end in .ply, .stl, .obj or .glb");
}

void writeMesh(const std::filesystem::path& path, const Mesh& mesh, const Progress& progress) {
  const MeshFormat format = meshFormatOf(path);
  checkMesh(mesh);
  io::checkLimit(mesh.attributes.size(), io::kMaxColumns, "attributes");
  io::OutputFile file(path);
  io::RecordWriter writer(file, progress);
  // clang-format off
  switch (format) {
    case MeshFormat::kPly: io::writePly(mesh, writer); break;
    case MeshFormat::kStl: io::writeStl(mesh, writer); break;
    case MeshFormat::kObj: io::writeObj(mesh, writer); break;
    case MeshFormat::kGlb: io::writeGlb(mesh, writer); break;
  }
  // clang-format on
  file.commit();
}

}  // namespace metamarch
