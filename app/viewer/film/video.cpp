#include "app/viewer/film/video.hpp"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <string>
#include <thread>
#include <utility>

#include "app/start_program.hpp"
#include "base/text.hpp"
#include "metamarch/error.hpp"

namespace metamarch::viewer {
namespace {

struct Container {
  const char* extension;
  const char* colors;
  const char* options;
};

// Players want 4:2:0, which wants even sides. They take high definition for BT.709, but ffmpeg
// converts by BT.601 unless it is told, which shifts the greens.
constexpr const char* kAsBt709 =
    "-vf "
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd "
    "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
// One palette for the whole of a GIF would mean holding every frame until the last.
constexpr const char* kWithPalettes =
    "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";

constexpr std::array<Container, 5> kContainers{{
    {".mp4", kAsBt709, "-crf 18 -movflags +faststart -f mp4"},
    {".mov", kAsBt709, "-crf 18 -f mov"},
    {".mkv", kAsBt709, "-crf 18 -f matroska"},
    {".webm", kAsBt709, "-crf 28 -b:v 0 -f webm"},
    {".gif", kWithPalettes, "-f gif"},
}};

const Container* containerOf(const std::filesystem::path& path) {
  return std::ranges::find(kContainers, extensionOf(path), &Container::extension);
}

std::string contentsOf(int file) {
  std::string bytes(std::max<off_t>(lseek(file, 0, SEEK_END), 0), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(file, &bytes[done], bytes.size() - done, done);
    if (count <= 0) return {};
    done += count;
  }
  return bytes;
}

}  // namespace

std::vector<std::string> videoExtensions() {
  std::vector<std::string> extensions(kContainers.size());
  std::ranges::transform(kContainers, extensions.begin(), &Container::extension);
  return extensions;
}

bool isVideo(const std::filesystem::path& path) {
  return containerOf(path) != kContainers.end();
}

VideoWriter::VideoWriter(std::filesystem::path path, glm::ivec2 size, double fps)
    : path_(std::move(path)), file_(path_) {
  const std::string command = "ffmpeg -loglevel error -y -f rawvideo -pix_fmt rgb24 -s " +
                              std::to_string(size.x) + "x" + std::to_string(size.y) + " -r " +
                              showNumber(fps) + " -i pipe:0 " + containerOf(path_)->colors + " " +
                              containerOf(path_)->options + " file:/proc/self/fd/1";

  // A socket, since writing to a pipe whose reader has died would end this process too.
  std::array<int, 2> ends{-1, -1};

  messages_ = memfd_create("messages", MFD_CLOEXEC);
  const bool ready =
      messages_ >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  const int error =
      ready ? startProgram(split(command, ' '), {ends[1], file_.descriptor(), messages_},
                           ProcessGroup::kOurs, process_)
            : errno;
  close(ends[1]);
  input_ = ends[0];
  if (error == 0) return;
  for (int descriptor : {input_, messages_}) close(descriptor);
  if (error == ENOENT)
    fail("a video needs ffmpeg, which is not installed; install it, or make numbered PNGs");
  fail(std::string("cannot start ffmpeg: ") + std::strerror(error));
}

VideoWriter::~VideoWriter() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  for (int descriptor : {input_, messages_}) close(descriptor);
}

void VideoWriter::add(const Image& image) {
  for (std::size_t sent = 0; sent < image.bytes.size();) {
    const ssize_t count = send(input_, &image.bytes[sent], image.bytes.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) {
      waitpid(std::exchange(process_, -1), nullptr, 0);
      failAsFfmpegSaid();
    }
    sent += std::max<ssize_t>(count, 0);
  }
}

bool VideoWriter::finish(std::chrono::milliseconds patience) {
  close(std::exchange(input_, -1));
  std::this_thread::sleep_for(patience);
  int status = -1;
  if (waitpid(process_, &status, WNOHANG) == 0) return false;
  process_ = -1;
  // If the disk fills up while it writes its last bytes, ffmpeg complains but still reports
  // success.
  if (status != 0 || !contentsOf(messages_).empty() || lseek(file_.descriptor(), 0, SEEK_END) <= 0)
    failAsFfmpegSaid();
  file_.commit();
  return true;
}

void VideoWriter::fail(const std::string& cause) const {
  throw Error(Error::Kind::kIo, path_.string() + ": " + cause);
}

void VideoWriter::failAsFfmpegSaid() const {
  const std::string said = contentsOf(messages_);
  fail("ffmpeg failed: " + (said.empty() ? "it gave no reason" : said.substr(0, said.find('\n'))));
}

}  // namespace metamarch::viewer
