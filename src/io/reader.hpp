// What each format provides: a function from an open file to a Reader.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "metamarch/io.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::io {

struct OpenFile {
  std::filesystem::path path;
  Bytes bytes;
  ReadOptions options;
};

/// A FileFrame whose warnings keep their remedies.
struct ParsedFrame {
  Source source{};
  std::string units{};
  std::string world{};
  std::vector<Warning> warnings{};
  std::vector<Segment> segments{};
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
};

/// Chooses the format by the file's extension, and unpacks and decodes the bytes for it.
Reader openAny(OpenFile file);

/// For a file that had to be parsed whole to be opened.
Reader readerOf(std::vector<ParsedFrame> frames);

Reader openCube(const OpenFile& file);
Reader openMetaImage(const OpenFile& file);
Reader openMmcif(const OpenFile& file);
Reader openMrc(const OpenFile& file);
Reader openNifti(const OpenFile& file);
Reader openNpy(const OpenFile& file);
Reader openNrrd(const OpenFile& file);
Reader openPdb(const OpenFile& file);
Reader openPly(const OpenFile& file);
Reader openRaw(const OpenFile& file);
Reader openScene(const OpenFile& file);
Reader openTable(const OpenFile& file);
Reader openVtk(const OpenFile& file);
Reader openXyz(const OpenFile& file);

}  // namespace metamarch::io
