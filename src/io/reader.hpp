// What each format provides: a function from an open file to a Reader.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/particles/wanted_arrays.hpp"
#include "metamarch/io.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::io {

struct OpenFile {
  std::filesystem::path path;
  Bytes bytes;
  ReadOptions options;
  WantedArrays wanted{};
};

/// A FileFrame whose warnings keep their remedies.
struct ParsedFrame {
  Source source{};
  std::string units{};
  std::string world{};
  std::vector<Warning> warnings{};
  std::vector<Segment> segments{};
  std::vector<std::string> arrays{};  ///< All that particles could carry.
  bool atoms = false;                 ///< Whether their radii are those of their elements.
};

struct Reader {
  std::size_t frames = 1;
  /// Gets a frame below `frames`. Several threads may call it at once.
  std::function<ParsedFrame(std::size_t)> read{};
  std::vector<std::filesystem::path> data_files{};  ///< Those that the header names.
  std::string_view format{};                        ///< Set by openAny.
  bool is_scene = false;
  /// If set, it is like `read`, but leaves a volume in its file or else in the file's order.
  std::function<ParsedFrame(std::size_t)> view{};
  /// Set for a segmentation, whose frames are really layers. It views them all as one volume.
  std::function<ParsedFrame()> view_layers{};
  std::vector<std::string> arrays{};  ///< Those that the file names.
  std::string array{};                ///< The one of them that is read, if one is.
  std::vector<Warning> warnings{};    ///< For every frame.
};

/// Chooses the format by the file's extension, and unpacks and decodes the bytes for it.
Reader openAny(OpenFile file);

/// For a file that had to be parsed whole to be opened.
Reader readerOf(std::vector<ParsedFrame> frames);

/// The index of the array that the options name, or else `usual`. Throws Error if there is no such.
std::size_t chooseArray(std::span<const std::string> names, const ReadOptions& options,
                        std::size_t usual);
/// Says what the reader chose from, and warns if that was not the user's choice.
Reader withArrays(Reader reader, std::vector<std::string> names, std::size_t chosen,
                  const ReadOptions& options);

/// What a known format that is not read is, and how to convert it.
std::optional<std::string> whyNotRead(std::string_view extension);

/// By its extension or its first bytes.
bool isDicomFile(const std::filesystem::path& path);
/// A file of the DICOM series in a folder or below it, if there is one. Throws Error if there are
/// several.
std::optional<std::filesystem::path> onlySeriesIn(const std::filesystem::path& folder);

/// Of a .npy file, from its header alone. Empty unless it holds numbers.
std::vector<std::uint64_t> shapeOfNpy(const Bytes& bytes);

/// Another array of the same .npz file, which may hold something for each particle.
struct NpyBeside {
  std::string name;
  std::vector<std::uint64_t> shape;
  std::function<Bytes()> contents;
};

Reader openNpyAmong(const OpenFile& file, std::span<const NpyBeside> others);

/// ".pdb1", ".pdb2" and so on.
bool isAssemblyName(std::string_view extension);

Reader openBgeo(const OpenFile& file);
Reader openCube(const OpenFile& file);
Reader openDicom(const OpenFile& file);
Reader openLammps(const OpenFile& file);
Reader openMetaImage(const OpenFile& file);
Reader openMmcif(const OpenFile& file);
Reader openMrc(const OpenFile& file);
Reader openNifti(const OpenFile& file);
Reader openNpy(const OpenFile& file);
Reader openNpz(const OpenFile& file);
Reader openNrrd(const OpenFile& file);
Reader openPdb(const OpenFile& file);
Reader openPly(const OpenFile& file);
Reader openRaw(const OpenFile& file);
Reader openScene(const OpenFile& file);
Reader openTable(const OpenFile& file);
Reader openTiff(const OpenFile& file);
Reader openVtk(const OpenFile& file);
Reader openVtkXml(const OpenFile& file);
Reader openXyz(const OpenFile& file);

}  // namespace metamarch::io
