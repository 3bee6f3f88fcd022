// A file for each part.
#pragma once

#include <set>

#include "metamarch/export.hpp"

namespace metamarch {

/// Whether the file's name has "{part}".
bool isPartPattern(const std::filesystem::path& path);

/// Writes the parts of one mesh, or of each frame of a range in turn.
class PartFiles {
 public:
  explicit PartFiles(bool keep_existing = false) : keep_existing_(keep_existing) {}

  /// Checks every path before it writes to any, and notes them in `result`. Returns false if all
  /// the files were there already, and were kept.
  bool write(const Mesh& mesh, const std::filesystem::path& pattern, const ExportOptions& options,
             const Progress& progress, ExportResult& result);

 private:
  bool keep_existing_;
  std::set<std::filesystem::path> taken_;
};

}  // namespace metamarch
