#include "app/cli/export_sequence.hpp"

#include <future>
#include <set>

#include "app/cli/console.hpp"
#include "app/common/empty_surface.hpp"
#include "app/common/numbered_files.hpp"

namespace metamarch {

std::vector<WrittenFrame> exportSequence(Mesher& mesher, const Input& input,
                                         const std::vector<std::size_t>& frames,
                                         const std::filesystem::path& pattern,
                                         const ExportOptions& options) {
  const InterruptGuard guard;
  ProgressBar bar;
  std::set<std::string> said;
  const auto warn_once = [&](const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (!said.insert(warning).second) continue;
      bar.clear();
      printWarning(warning);
    }
  };
  const auto start_loading = [&](std::size_t i) {
    return std::async(std::launch::async,
                      [&input, frame = frames[i]] { return input.load(frame); });
  };

  std::vector<WrittenFrame> written;
  std::array<Mesh, 2> meshes;  // One is written while the other is made.
  // A future waits in its destructor, so if a frame fails, the one before it is still finished.
  std::future<WrittenFrame> writing;
  std::future<LoadedFrame> loading;
  const auto finish_writing = [&] {
    if (!writing.valid()) return;
    written.push_back(writing.get());
    warn_once(written.back().result.warnings);
    bar.update("frame " + std::to_string(written.size()) + " of " + std::to_string(frames.size()),
               static_cast<double>(written.size()) / static_cast<double>(frames.size()));
  };
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const LoadedFrame loaded = i == 0 ? input.load(frames[0]) : loading.get();
    if (InterruptGuard::caught() != 0) throw Cancelled();
    if (i + 1 < frames.size()) loading = start_loading(i + 1);
    warn_once(loaded.warnings);
    for (std::size_t c = 0; i == 0 && c < loaded.choices.size(); ++c) printNote(loaded.choices[c]);

    Mesh& mesh = meshes[i % 2];
    const Grid grid = mesher.mesh(loaded.source, loaded.options, mesh).grid;
    if (mesh.triangles.empty()) {
      warn_once({"frame " + std::to_string(frames[i]) + ": " +
                 explainEmptySurface(loaded.source, loaded.options)});
    }
    finish_writing();
    writing = std::async(std::launch::async, [&mesh, &pattern, &options, grid, frame = frames[i]] {
      const std::filesystem::path path = numberedPath(pattern, frame);
      const auto carry_on = [](std::string_view, double) { return InterruptGuard::caught() == 0; };
      return WrittenFrame{frame, path, finishExport(mesh, grid, path, options, carry_on)};
    });
  }
  finish_writing();
  return written;
}

}  // namespace metamarch
