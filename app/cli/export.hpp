// metamarch export: writes a mesh, or one for each of a range of frames.
#pragma once

#include <string>

#include "app/cli/shared_options.hpp"
#include "metamarch/export.hpp"

namespace metamarch {

struct ExportArguments {
  InputArguments input;
  std::string output;
  ExportOptions options;
  FrameRange range;
  bool one_frame = false;  ///< Whether --frame was given.
  bool ranged = false;     ///< Whether --frames, --shard or --resume was.
  bool json = false;
};

void runExport(const ExportArguments& arguments);

}  // namespace metamarch
