#include "io/file.hpp"

#include <new>

#include "base/mapped_file.hpp"
#include "base/text.hpp"
#include "io/failure.hpp"
#include "io/text.hpp"
#include "io/volume/data_files.hpp"
#include "plan/validate.hpp"

namespace metamarch {
namespace {

/// A NIfTI or Analyze .img is opened through the header beside it.
std::filesystem::path headerFor(const std::filesystem::path& path, const ReadOptions& options) {
  if (options.dims || extensionOf(io::withoutGz(path)) != ".img") return path;
  return io::findBeside(path, {".hdr", ".hdr.gz", ".HDR"}).value_or(path);
}

void convertWorld(io::ParsedFrame& frame, AnatomicalFrame wanted) {
  const std::string name = wanted == AnatomicalFrame::kRas ? "RAS" : "LPS";
  Volume* volume = std::get_if<Volume>(&frame.source);
  if (volume == nullptr || !io::isOneOf(frame.world, "RAS LAS LPS")) {
    frame.warnings.emplace_back("not converted to " + name +
                                ", since it names no anatomical frame");
    return;
  }
  for (std::size_t axis = 0; axis < 2; ++axis) {
    if (frame.world[axis] == name[axis]) continue;
    for (double& entry : volume->transform[axis]) entry = 0 - entry;  // Leaves no -0.
  }
  frame.world = name;
}

void setGeometry(io::ParsedFrame& frame, const ReadOptions& options) {
  Volume* volume = std::get_if<Volume>(&frame.source);
  if (volume == nullptr) return;
  *volume = withGeometry(*volume, options.spacing, options.origin);
  validate(Grid{volume->dims, volume->transform});
}

}  // namespace

namespace io {

void checkFrame(std::size_t frame, std::size_t frames) {
  if (frame < frames) return;
  fail("there is no frame " + std::to_string(frame) +
       (frames == 1 ? "; the only frame is 0"
                    : "; the frames are 0 to " + std::to_string(frames - 1)));
}

/// A file that is cut short meanwhile reads as zeros, so that is the cause to name, whatever `work`
/// has made of them.
template <class Work>
auto File::attempt(const Work& work) const {
  const std::string name = paths_.front().string();
  const auto check_whole = [mapping = mapping_.lock()] {
    if (mapping) mapping->checkWhole();
  };
  try {
    auto result = work();
    check_whole();
    return result;
  } catch (const Error& error) {
    check_whole();
    if (error.kind() == Error::Kind::kIo) throw;  // That names the file which it is about.
    throw error.at(name);
  } catch (const std::bad_alloc&) {
    throw Error(Error::Kind::kTooLarge, "out of memory; try a smaller file").at(name);
  }
}

File::File(const std::filesystem::path& path, const ReadOptions& options,
           const WantedArrays& wanted)
    : paths_{headerFor(path, options)}, options_(options) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    paths_[0] = attempt([&] {
      const std::optional<std::string> why = whyNotRead(extensionOf(path));
      if (why) fail(*why);
      return onlySeriesIn(path).value_or(path);
    });
  }
  const Bytes bytes = attempt([&] { return Bytes::map(paths_[0]); });
  mapping_ = std::shared_ptr<const MappedFile>(bytes.owner(), bytes.file());
  reader_ = attempt([&] { return openAny({paths_[0], bytes, options, wanted}); });
  paths_.insert(paths_.end(), reader_.data_files.begin(), reader_.data_files.end());
}

ParsedFrame File::get(std::size_t frame, const std::function<ParsedFrame(std::size_t)>& how) const {
  return attempt([&] {
    checkFrame(frame, frames());
    ParsedFrame result = how(frame);
    result.warnings.insert(result.warnings.end(), reader_.warnings.begin(), reader_.warnings.end());
    if (options_.world) convertWorld(result, *options_.world);
    if (options_.spacing || options_.origin) setGeometry(result, options_);
    for (Warning& warning : result.warnings) warning.text.insert(0, paths_[0].string() + ": ");
    return result;
  });
}

}  // namespace io

struct InputFile::State : io::File {
  using File::File;
};

InputFile::InputFile(const std::filesystem::path& path, const ReadOptions& options,
                     const std::vector<std::string>& attributes)
    : state_(std::make_shared<const State>(path, options, io::WantedArrays{attributes})) {}

std::string_view InputFile::format() const {
  return state_->format();
}

const std::vector<std::filesystem::path>& InputFile::paths() const {
  return state_->paths();
}

std::size_t InputFile::frames() const {
  return state_->frames();
}

FileFrame InputFile::read(std::size_t frame) const {
  io::ParsedFrame parsed = state_->read(frame);
  FileFrame result{std::move(parsed.source), parsed.units, parsed.world};
  for (const Warning& warning : parsed.warnings) result.warnings.push_back(warning.text);
  return result;
}

}  // namespace metamarch
