#include <new>

#include "io/failure.hpp"
#include "io/reader.hpp"
#include "io/text.hpp"
#include "io/volume/data_files.hpp"
#include "metamarch/io.hpp"

namespace metamarch {
namespace {

/// Runs `work`, and makes sure that any failure is an Error that starts with the file's name.
template <class Work>
auto naming(const std::filesystem::path& path, const Work& work) {
  const std::string prefix = path.string() + ": ";
  try {
    return work();
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(prefix)) throw;
    throw Error(error.kind(), prefix + error.what());
  } catch (const std::bad_alloc&) {
    throw Error(Error::Kind::kTooLarge, prefix + "out of memory; try a smaller file");
  }
}

/// A NIfTI or Analyze .img is opened through the header beside it.
std::filesystem::path headerFor(const std::filesystem::path& path, const ReadOptions& options) {
  if (options.dims || io::lowerCase(io::withoutGz(path).extension().string()) != ".img")
    return path;
  return io::findBeside(path, {".hdr", ".hdr.gz", ".HDR"}).value_or(path);
}

void convertWorld(FileFrame& frame, AnatomicalFrame wanted) {
  const std::string name = wanted == AnatomicalFrame::kRas ? "RAS" : "LPS";
  Volume* volume = std::get_if<Volume>(&frame.source);
  if (volume == nullptr || !io::isOneOf(frame.world, "RAS LAS LPS")) {
    frame.warnings.push_back("not converted to " + name + ", since it names no anatomical frame");
    return;
  }
  for (std::size_t axis = 0; axis < 2; ++axis) {
    if (frame.world[axis] == name[axis]) continue;
    for (double& entry : volume->transform[axis]) entry = 0 - entry;  // Leaves no -0.
  }
  frame.world = name;
}

}  // namespace

struct InputFile::State {
  std::vector<std::filesystem::path> paths;
  io::Reader reader;
  std::optional<AnatomicalFrame> world;
};

InputFile::InputFile(const std::filesystem::path& path, const ReadOptions& options) {
  const std::filesystem::path first = headerFor(path, options);
  const auto open = [&] { return io::openAny({first, io::Bytes::map(first), options}); };
  State state{{first}, naming(first, open), options.world};
  const auto& data_files = state.reader.data_files;
  state.paths.insert(state.paths.end(), data_files.begin(), data_files.end());
  state_ = std::make_shared<const State>(std::move(state));
}

std::string_view InputFile::format() const {
  return state_->reader.format;
}

const std::vector<std::filesystem::path>& InputFile::paths() const {
  return state_->paths;
}

std::size_t InputFile::frames() const {
  return state_->reader.frames;
}

FileFrame InputFile::read(std::size_t frame) const {
  const std::filesystem::path& path = paths().front();
  FileFrame result = naming(path, [&] {
    if (frame >= frames()) {
      io::fail("there is no frame " + std::to_string(frame) +
               (frames() == 1 ? "; the only frame is 0"
                              : "; the frames are 0 to " + std::to_string(frames() - 1)));
    }
    return state_->reader.read(frame);
  });
  if (state_->world) convertWorld(result, *state_->world);
  for (std::string& warning : result.warnings) warning.insert(0, path.string() + ": ");
  return result;
}

}  // namespace metamarch
