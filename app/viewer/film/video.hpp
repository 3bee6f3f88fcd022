// Pipes pictures to ffmpeg, which writes them through a descriptor. It never sees the file's name,
// and the file appears like any other, all at once.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "app/viewer/film/image.hpp"
#include "io/write/output_file.hpp"

namespace metamarch::viewer {

std::vector<std::string> videoExtensions();
bool isVideo(const std::filesystem::path& path);

/// Every failure is thrown as an Error. The file is made or replaced only when finish succeeds.
class VideoWriter {
 public:
  VideoWriter(std::filesystem::path path, glm::ivec2 size, double fps);
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  ~VideoWriter();

  /// Takes an RGB image of the video's size.
  void add(const Image& image);
  /// Gives ffmpeg this long to end. Once it has, puts the file in its place and returns true.
  bool finish(std::chrono::milliseconds patience);

 private:
  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void failAsFfmpegSaid() const;

  std::filesystem::path path_;
  io::OutputFile file_;
  pid_t process_ = -1;
  int input_ = -1;
  int messages_ = -1;
};

}  // namespace metamarch::viewer
