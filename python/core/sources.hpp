// What Python asks to have meshed, and how it becomes a frame that is ready for a mesher.
#pragma once

#include "python/core/arrays.hpp"
#include "python/core/options.hpp"

namespace metamarch::python {

/// Python's _core.Source.
struct Given {
  Subject subject = kForFile;
  std::string name;  ///< A file's path, or else what messages call it.
  Source source{};   ///< Unless it is a file.
  std::vector<Warning> warnings{};
  std::vector<AnyArray> arrays{};  ///< Those that `source` points into.
  int device = -1;                 ///< The GPU that has them, if one does.

  /// Runs work() with that GPU current.
  void onItsDevice(const std::function<void()>& work) const;
};

struct Opened {
  LoadedFrame frame;
  std::vector<std::filesystem::path> paths{};  ///< The files that it came from.
  bool unchecked = false;                      ///< Whether its data has not been looked at.
};

/// Reads it if it is a file, and chooses what the request leaves open. It does not need the GIL.
Opened openSource(const Given& given, const Request& request, CUstream_st* stream,
                  const Progress& progress);

}  // namespace metamarch::python
