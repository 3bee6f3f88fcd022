// Talking to the person at the terminal. All of it goes to standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace metamarch {

/// The text with control characters replaced, so that a name cannot command the terminal.
std::string printable(std::string_view text);

void printNote(std::string_view text);
void printWarning(std::string_view text);
void printError(std::string_view text);

/// Shows nothing for quick work. On a terminal it is a bar that is redrawn in place and removed at
/// the end; in a log it is a line every few seconds.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Times what follows by itself, since the pace of one step says nothing of the next.
  void beginStep() { start_ = Clock::now(); }

  /// `share` runs from 0 to 1.
  void update(std::string_view label, double share);

  /// Removes the bar until the next update, to make room for a message.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;
  bool on_terminal_;
  bool visible_ = false;
  bool has_drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

/// While one exists, the first Ctrl-C or SIGTERM only sets a flag, so that work can stop tidily by
/// throwing Cancelled. A second one ends the process at once.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  /// The signal that has arrived, or 0.
  static int caught();
};

}  // namespace metamarch
