// Starting another program, for the lab and for videos.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

namespace metamarch {

inline constexpr int kNoInput = -1;
enum class ProcessGroup : bool { kOurs, kItsOwn };

/// Starts a program that is on the PATH. `streams` become its descriptors 0, 1, 2 and so on, and
/// the first may be kNoInput. Returns an error number, or 0.
inline int startProgram(std::vector<std::string> arguments, const std::vector<int>& streams,
                        ProcessGroup group, pid_t& process) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& text) { return text.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const bool has_input = streams.front() != kNoInput;
  for (int i = has_input ? 0 : 1; i < std::ssize(streams); ++i)
    posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  if (!has_input)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (group == ProcessGroup::kItsOwn) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&process, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace metamarch
