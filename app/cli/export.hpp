// metamarch export: writes a mesh, or one for each of a range of frames.
#pragma once

#include <string>

#include "app/cli/frame_range.hpp"
#include "app/cli/shared_options.hpp"
#include "app/common/export_job.hpp"

namespace metamarch {

struct ExportArguments {
  InputArguments input;
  std::string output;
  ExportOptions options;
  FrameRange range;
  MesherOptions mesher;
  bool one_frame = false;  ///< Whether --frame was given.
  bool resume = false;
  bool json = false;
};

void runExport(const ExportArguments& arguments);

}  // namespace metamarch
