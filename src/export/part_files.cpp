#include "export/part_files.hpp"

#include "base/progress.hpp"
#include "io/failure.hpp"
#include "io/write/names.hpp"
#include "mesh/parts.hpp"

namespace metamarch {
namespace {

constexpr std::string_view kPartMark = "{part}";

/// One that names no other folder, is not hidden, cannot be taken for an option, and can be copied
/// to Windows or to a printer's card.
std::string safeFileName(std::string title) {
  constexpr std::size_t kMostBytes = 120;  // Of the 255 that a name may have.
  if (title.size() > kMostBytes) {
    std::size_t end = kMostBytes;
    while ((title[end] & 0xc0) == 0x80) --end;  // Not within a letter of UTF-8.
    title.resize(end);
  }
  const bool is_number =
      title.size() > 1 && title.find_first_not_of("0123456789", 1) == std::string::npos;
  if (title.front() == '.' || (title.front() == '-' && !is_number)) title.front() = '_';
  return io::replacing(std::move(title), "/\\:*?\"<>|");
}

}  // namespace

bool isPartPattern(const std::filesystem::path& path) {
  return path.filename().string().find(kPartMark) != std::string::npos;
}

std::vector<std::filesystem::path> partPaths(const std::filesystem::path& pattern,
                                             const std::vector<Part>& parts) {
  if (!isPartPattern(pattern)) return {};
  std::vector<std::filesystem::path> paths;
  for (const std::string& title : io::distinctTitles(parts, safeFileName)) {
    std::string name = pattern.filename().string();
    for (std::size_t at = 0; (at = name.find(kPartMark, at)) != std::string::npos;
         at += title.size()) {
      name.replace(at, kPartMark.size(), title);
    }
    paths.push_back(pattern.parent_path() / name);
  }
  return paths;
}

bool PartFiles::write(const Mesh& mesh, const std::filesystem::path& pattern,
                      const ExportOptions& options, const Progress& progress,
                      ExportResult& result) {
  const std::vector<std::filesystem::path> paths = partPaths(pattern, mesh.parts);
  checkOutputPaths(paths, options.inputs);
  for (const std::filesystem::path& path : paths) {
    if (taken_.insert(path).second) continue;
    io::fail(path.string() +
             ": two frames would write this file; put a mark such as _ between "
             "{part} and the frame's number");
  }
  const std::vector<PartRange> ranges = partRanges(mesh);
  const auto share = [&](std::size_t triangles) {
    return static_cast<double>(triangles) / static_cast<double>(mesh.triangles.size());
  };
  bool wrote = paths.empty();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    result.parts[i].path = paths[i];
    if (keep_existing_ && std::filesystem::exists(paths[i])) continue;
    const std::size_t first = ranges[i].first_triangle;
    writeMesh(paths[i], extractPart(mesh, mesh.parts[i], ranges[i]),
              partOf(progress, share(first), share(first + ranges[i].triangles)),
              {.quads = options.quads, .one_object = options.one_object});
    wrote = true;
  }
  return wrote;
}

}  // namespace metamarch
