#include "app/lab/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "app/start_program.hpp"
#include "base/system_error.hpp"

namespace metamarch::lab {
namespace {

constexpr int kWaitingMs = 20;
constexpr std::size_t kMostOutputBytes = 4 << 20;

bool readAll(int socket, void* data, std::size_t bytes, const std::function<void()>& waiting) {
  for (std::size_t done = 0; done < bytes;) {
    pollfd wanted{.fd = socket, .events = POLLIN, .revents = 0};
    if (poll(&wanted, 1, kWaitingMs) <= 0) {
      waiting();
      continue;
    }
    const ssize_t count = read(socket, static_cast<char*>(data) + done, bytes - done);
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

void writeAll(int socket, const void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const char* rest = static_cast<const char*>(data) + done;
    const ssize_t count = ::send(socket, rest, bytes - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    done += std::max<ssize_t>(count, 0);
  }
}

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) failSystem("the lab", "open a channel to its child process");
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::scratch() {
  return Descriptor(memfd_create("output", MFD_CLOEXEC));
}

std::string Descriptor::contents() const {
  std::string bytes(std::clamp<off_t>(lseek(number_, 0, SEEK_END), 0, kMostOutputBytes), '\0');
  bytes.resize(std::max<ssize_t>(pread(number_, bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

std::optional<pid_t> spawn(std::vector<std::string> arguments, int output, int channel) {
  static_assert(kChannel == 3, "it follows the three standard streams");
  const std::string program = arguments[0];
  std::vector<int> streams{kNoInput, output, output};
  if (channel >= 0) streams.push_back(channel);
  const ProcessGroup group = channel >= 0 ? ProcessGroup::kItsOwn : ProcessGroup::kOurs;
  pid_t process = 0;
  const int error = startProgram(std::move(arguments), streams, group, process);
  if (error == ENOENT) return std::nullopt;
  errno = error;
  if (error != 0) failSystem(program, "be started");
  return process;
}

std::optional<ToolResult> runTool(std::vector<std::string> arguments) {
  const Descriptor output = Descriptor::scratch();
  const std::optional<pid_t> process = spawn(std::move(arguments), output);
  if (!process) return std::nullopt;
  int status = -1;
  waitpid(*process, &status, 0);
  return ToolResult{status == 0, output.contents()};
}

void send(int socket, const Message& message) {
  const auto size = static_cast<std::uint32_t>(message.size());
  writeAll(socket, &size, sizeof size);
  writeAll(socket, message.data(), size);
}

std::optional<Message> receive(int socket, const std::function<void()>& waiting) {
  std::uint32_t size = 0;
  if (!readAll(socket, &size, sizeof size, waiting)) return std::nullopt;
  Message message(size);
  if (!readAll(socket, message.data(), size, waiting)) return std::nullopt;
  return message;
}

}  // namespace metamarch::lab
