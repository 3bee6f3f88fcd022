#include "app/cli/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <iostream>

namespace metamarch {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<int> caught_signal = 0;

void handleInterrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void printLine(const std::string& prefix, std::string_view text) {
  std::cerr << "metamarch: " + prefix + printable(text) + '\n';
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::replace_if(
      result.begin(), result.end(),
      [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, '?');
  return result;
}

void printNote(std::string_view text) {
  printLine("", text);
}

void printWarning(std::string_view text) {
  printLine("warning: ", text);
}

void printError(std::string_view text) {
  printLine("error: ", text);
}

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

void ProgressBar::update(std::string_view label, double share) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  if (now - drawn_ < (on_terminal_ ? 100ms : has_drawn_ ? 5000ms : 2500ms)) return;
  drawn_ = now;
  has_drawn_ = true;

  constexpr std::size_t kWidth = 24;
  share = std::clamp(share, 0.0, 1.0);
  std::string bar(static_cast<std::size_t>(share * kWidth), '#');
  bar.resize(kWidth, '-');
  std::string line = '[' + bar + "] " + std::to_string(static_cast<int>(share * 100)) + "% ";
  line += label;
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  if (elapsed > 2 && share > 0.01) {
    const long seconds = std::max(1L, std::lround(elapsed / share - elapsed));
    line += ", about " + std::to_string(seconds) + " s left";
  }
  std::cerr << (on_terminal_ ? '\r' + line + "\x1b[K" : line + '\n');
  visible_ = on_terminal_;
}

void ProgressBar::clear() {
  if (visible_) std::cerr << "\r\x1b[K";
  visible_ = false;
}

InterruptGuard::InterruptGuard() {
  handleInterrupts([](int signal) { caught_signal = signal; });
}

InterruptGuard::~InterruptGuard() {
  handleInterrupts(SIG_DFL);
}

int InterruptGuard::caught() {
  return caught_signal;
}

}  // namespace metamarch
