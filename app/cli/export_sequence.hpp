// Exporting many frames to numbered files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "app/common/export_job.hpp"
#include "app/common/input.hpp"

namespace metamarch {

struct WrittenFrame {
  std::size_t frame = 0;
  std::filesystem::path path;
  ExportResult result;
};

/// While one frame is meshed, the next is read and the one before is written. An empty frame is
/// written as an empty mesh. Shows progress on standard error; throws Cancelled on Ctrl-C.
std::vector<WrittenFrame> exportSequence(Mesher& mesher, const Input& input,
                                         const std::vector<std::size_t>& frames,
                                         const std::filesystem::path& pattern,
                                         const ExportOptions& options);

}  // namespace metamarch
