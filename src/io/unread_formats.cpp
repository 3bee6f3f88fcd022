// Formats that people hold and that are not read, each with a way to one that is.
#include "io/reader.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

struct UnreadFormat {
  std::string_view extensions;
  std::string_view name;
  std::string_view way;
};

constexpr std::string_view kByNumpy = "load the array in Python, and save it with numpy.save";
constexpr std::string_view kByParaView =
    "open it in ParaView, and save it as .vti (after Resample To Image) or as .vtu";

// clang-format off
constexpr UnreadFormat kUnread[] = {
    {".stl .obj .glb .gltf .3mf .fbx .off .dae .usd .usdz .step .stp .blend", "a mesh or a model",
     "it has a surface already. To use its vertices as particles, save it as .ply"},
    {".h5 .hdf5 .hdf .he5 .h5part .ims .xmf .xdmf", "HDF5", "read the array with h5py, and save it with numpy.save"},
    {".nc .cdf", "netCDF", "read the variable with xarray, and save it with numpy.save"},
    {".zarr .n5", "Zarr or N5", kByNumpy},
    {".mat", "MATLAB's format", "read it with scipy.io.loadmat, and save the array with numpy.save"},
    {".pt .pth .pkl .pickle .safetensors", "a Python or PyTorch archive", kByNumpy},
    {".fits .fit", "FITS", "read it with astropy, and save the array with numpy.save"},
    {".vdb .nvdb", "OpenVDB", "copy the grid to an array with pyopenvdb's copyToArray, and save that with numpy.save"},
    {".vtr .vts .vtm .vtkhdf .pvd .pvti .pvtu .pvtp .pvtr .pvts .ex2 .case .foam", "one of VTK's other kinds of data set", kByParaView},
    {".sc .geo .hip .abc .prt", "Houdini's newer format or a particle cache", "export the points as classic .bgeo (.bhclassic), or as .ply"},
    {".las .laz .e57 .pcd .ptx", "a laser scan", "save it as .ply with CloudCompare or PDAL"},
    {".xtc .trr .dcd .gro .tpr .gsd", "a molecular dynamics format", "save it as .pdb or .xyz with MDAnalysis or VMD"},
    {".mol .mol2 .sdf .pqr .cml .bcif .mmtf", "a chemical format", "convert it to .pdb or .xyz with Open Babel"},
    {".xsf .dx .chgcar .fchk .molden", "a quantum chemistry format", "save the grid as .cube with ASE, VMD or Multiwfn"},
    {".mtz", "a file of reflections", "make a map with 'gemmi sf2map'"},
    {".mgz .mgh .mnc .gipl .par .v", "a medical format", "save it as .nii.gz with 3D Slicer or 'nib-convert'"},
    {".czi .lif .nd2 .oib .oir .dm3 .dm4 .am", "a microscope's format", "open it in Fiji, and save it as a TIFF stack"},
    {".png .jpg .jpeg .bmp .gif", "a picture", "to mesh a set of them, import the sequence in Fiji and save it as a TIFF stack"},
    {".xlsx .xls .ods .parquet .feather", "a spreadsheet or a data frame", "save the table as .csv"},
    {".zip .tar .tgz .7z .rar .bz2 .xz .zst", "an archive", "unpack it first"},
};
// clang-format on

}  // namespace

std::optional<std::string> whyNotRead(std::string_view extension) {
  for (const auto& [extensions, name, way] : kUnread) {
    if (isOneOf(extension, extensions))
      return std::string(extension)
          .append(" is ")
          .append(name)
          .append(", which is not read; ")
          .append(way);
  }
  return std::nullopt;
}

}  // namespace metamarch::io
