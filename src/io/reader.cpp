#include "io/reader.hpp"

#include "io/dicom/dicom_file.hpp"
#include "io/failure.hpp"
#include "io/inflate.hpp"
#include "io/text.hpp"
#include "io/volume/data_files.hpp"

namespace metamarch::io {
namespace {

enum class Content {
  kBinary,
  kText,
  kLeftPacked,  ///< The reader unpacks it, once it knows how much to expect.
};

struct Format {
  std::string_view name;
  std::string_view extensions;
  Content content;
  Reader (*open)(const OpenFile&);
};

constexpr Format kRaw = {"raw", ".raw", Content::kLeftPacked, openRaw};
constexpr Format kLammps = {"LAMMPS dump", ".lammpstrj .lammpsdump .dump", Content::kText,
                            openLammps};
constexpr Format kDicom = {"DICOM", ".dcm .dicom .ima", Content::kBinary, openDicom};
constexpr Format kFormats[] = {
    {"scene", ".json", Content::kText, openScene},
    {"table", ".csv .tsv .tab .txt .dat .pts", Content::kText, openTable},
    {"XYZ", ".xyz .extxyz", Content::kText, openXyz},
    {"PDB", ".pdb .ent", Content::kText, openPdb},
    {"mmCIF", ".cif .mmcif", Content::kText, openMmcif},
    {"PLY", ".ply", Content::kBinary, openPly},
    {"VTK", ".vtk", Content::kBinary, openVtk},
    {"VTK XML", ".vti .vtu .vtp", Content::kBinary, openVtkXml},
    {"bgeo", ".bgeo .bhclassic", Content::kBinary, openBgeo},
    kLammps,
    {"NumPy", ".npy", Content::kBinary, openNpy},
    {"NumPy archive", ".npz", Content::kBinary, openNpz},
    {"TIFF", ".tif .tiff .btf .tf8", Content::kBinary, openTiff},
    kDicom,
    {"NRRD", ".nrrd .nhdr", Content::kBinary, openNrrd},
    {"NIfTI", ".nii .hdr", Content::kLeftPacked, openNifti},
    {"MetaImage", ".mha .mhd", Content::kBinary, openMetaImage},
    {"MRC", ".mrc .map .ccp4 .rec", Content::kBinary, openMrc},
    {"Gaussian cube", ".cube .cub", Content::kText, openCube},
    kRaw,
};

const Format& formatOf(const OpenFile& file) {
  const std::filesystem::path name = withoutGz(lowerCase(file.path.filename().string()));
  std::string extension = name.extension().string();
  if (isAssemblyName(extension)) extension = ".pdb";
  if (file.options.dims && extension == ".dat") return kRaw;
  // Files of these two go by any name.
  if (file.bytes.view().starts_with("ITEM: ")) return kLammps;
  if (isDicom(file.bytes.view()) && !file.options.dims) return kDicom;
  std::string known;
  for (const Format& format : kFormats) {
    if (isOneOf(extension, format.extensions)) return format;
    known.append(" ").append(format.extensions);
  }
  if (file.options.dims) return kRaw;
  if (const std::optional<std::string> why = whyNotRead(extension)) fail(*why);
  fail("unknown format " + quote(extension) + "; the known extensions are" + known +
           ". For samples with no header, give their size and type",
       {{Parameter::kDims}, {Parameter::kSampleType}});
}

}  // namespace

Reader openAny(OpenFile file) {
  const Format& format = formatOf(file);
  if (format.content != Content::kLeftPacked && isGzip(file.bytes.view())) {
    file.bytes = unpack(file.bytes.view());
  }
  if (format.content == Content::kText) file.bytes = decodeText(file.bytes);
  if (file.bytes.size() == 0) fail("the file is empty");
  if (file.bytes.view().starts_with("version https://git-lfs")) {
    fail("this is a Git LFS pointer, not the data; fetch that with 'git lfs pull'");
  }
  Reader reader = format.open(file);
  reader.format = format.name;
  if (!file.options.array.empty() && reader.array.empty())
    fail("there is no array to choose: only a VTK image and a .npz file have several",
         {{Parameter::kArray}});
  return reader;
}

Reader readerOf(std::vector<ParsedFrame> frames) {
  const std::size_t count = frames.size();
  return {count, [frames = std::move(frames)](std::size_t frame) { return frames[frame]; }};
}

}  // namespace metamarch::io
