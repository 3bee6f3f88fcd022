// An input file of any format, as InputFile and Input both open it.
#pragma once

#include <memory>

#include "io/reader.hpp"

namespace metamarch::io {

/// Every failure is an Error, and every warning a text, that starts with the file's name.
class File {
 public:
  File(const std::filesystem::path& path, const ReadOptions& options,
       const WantedArrays& wanted = {});

  std::string_view format() const { return reader_.format; }
  bool isSegmentation() const { return reader_.view_layers != nullptr; }
  bool isScene() const { return reader_.is_scene; }
  const std::vector<std::filesystem::path>& paths() const { return paths_; }
  std::size_t frames() const { return reader_.frames; }
  const std::vector<std::string>& arrays() const { return reader_.arrays; }
  const std::string& array() const { return reader_.array; }

  /// As in Reader.
  ParsedFrame read(std::size_t frame) const { return get(frame, reader_.read); }
  ParsedFrame view(std::size_t frame) const {
    return get(frame, reader_.view ? reader_.view : reader_.read);
  }
  ParsedFrame viewLayers() const {
    return get(0, [this](std::size_t) { return reader_.view_layers(); });
  }

 private:
  template <class Work>
  auto attempt(const Work& work) const;
  ParsedFrame get(std::size_t frame, const std::function<ParsedFrame(std::size_t)>& how) const;

  std::vector<std::filesystem::path> paths_;
  ReadOptions options_;
  std::weak_ptr<const MappedFile> mapping_;  ///< While the reader still reads from it.
  Reader reader_;
};

/// Throws Error unless there is such a frame.
void checkFrame(std::size_t frame, std::size_t frames);

}  // namespace metamarch::io
