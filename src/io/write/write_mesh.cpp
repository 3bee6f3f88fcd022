#include "io/write/write_mesh.hpp"

#include "base/text.hpp"
#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/write/record_writer.hpp"
#include "mesh/geometry.hpp"
#include "metamarch/io.hpp"

namespace metamarch {

void io::checkWriteOptions(MeshFormat format, const WriteOptions& options) {
  if (options.quads && format != MeshFormat::kObj && format != MeshFormat::kPly) {
    fail("only OBJ and PLY can hold quads; the other formats have only triangles");
  }
  if (options.one_object && format != MeshFormat::k3mf) {
    fail("only 3MF can hold parts as the bodies of one object");
  }
}

MeshFormat meshFormatOf(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  if (extension == ".ply") return MeshFormat::kPly;
  if (extension == ".stl") return MeshFormat::kStl;
  if (extension == ".obj") return MeshFormat::kObj;
  if (extension == ".glb") return MeshFormat::kGlb;
  if (extension == ".3mf") return MeshFormat::k3mf;
  io::fail(path.string() + ": " +
           (extension.empty() ? "no extension" : "unknown mesh format " + io::quote(extension)) +
           "; the name must end in .ply, .stl, .obj, .glb or .3mf");
}

void writeMesh(const std::filesystem::path& path, const Mesh& mesh, const Progress& progress,
               const WriteOptions& options) {
  const MeshFormat format = meshFormatOf(path);
  io::checkWriteOptions(format, options);
  if (options.quads && !mesh.quads && !mesh.triangles.empty()) {
    io::fail("the mesh has no quads; only the dual method makes them",
             {{Parameter::kMethod, "dual"}});
  }
  checkMesh(mesh);
  io::checkLimit(mesh.attributes.size(), io::kMaxColumns, "attributes");
  io::OutputFile file(path);
  io::RecordWriter writer(file, progress);
  // clang-format off
  switch (format) {
    case MeshFormat::kPly: io::writePly(mesh, options.quads, writer); break;
    case MeshFormat::kStl: io::writeStl(mesh, writer); break;
    case MeshFormat::kObj: io::writeObj(mesh, options.quads, writer); break;
    case MeshFormat::kGlb: io::writeGlb(mesh, writer); break;
    case MeshFormat::k3mf: io::write3mf(mesh, options.one_object, file, progress); break;
  }
  // clang-format on
  file.commit();
}

}  // namespace metamarch
