// Starting other programs, and talking to them.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace metamarch::lab {

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Throws Error for a negative one, which a call that failed has returned.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  /// A file in memory, with no name.
  static Descriptor scratch();

  operator int() const { return number_; }
  /// Of a file, from its start.
  std::string contents() const;

 private:
  int number_;
};

/// The descriptor by which a child talks to its parent.
inline constexpr int kChannel = 3;

/// Starts a program that is on the PATH, with no input and both outputs going to `output`. Given a
/// channel, it leads a process group of its own. Returns nothing if there is no such program.
std::optional<pid_t> spawn(std::vector<std::string> arguments, int output, int channel = -1);

struct ToolResult {
  bool succeeded = false;
  std::string output;
};

/// Runs a program to its end. Returns nothing if there is no such program.
std::optional<ToolResult> runTool(std::vector<std::string> arguments);

using Message = std::vector<std::uint8_t>;

/// Does nothing if the other end has gone, which the next `receive` shows.
void send(int socket, const Message& message);

/// Returns nothing if the other end has gone. While it waits it calls `waiting`, which may throw.
std::optional<Message> receive(
    int socket, const std::function<void()>& waiting = [] {});

}  // namespace metamarch::lab
