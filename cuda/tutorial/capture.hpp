// Catches what a kernel prints, so that it can be checked and shown in a window.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace metamarch::tutorial {

/// Runs `work`, and returns what it wrote to standard output.
template <class Work>
std::string captureOutput(Work work) {
  struct Redirection {
    std::FILE* file = std::tmpfile();
    int original = dup(STDOUT_FILENO);
    ~Redirection() {
      std::fflush(stdout);
      dup2(original, STDOUT_FILENO);
      close(original);
      if (file != nullptr) std::fclose(file);
    }
  } redirection;
  std::fflush(stdout);
  if (redirection.file == nullptr || dup2(fileno(redirection.file), STDOUT_FILENO) < 0) {
    throw std::runtime_error("cannot make a temporary file for the kernel's output");
  }
  work();
  std::fflush(stdout);
  std::rewind(redirection.file);
  std::string output;
  for (int c = 0; (c = std::fgetc(redirection.file)) != EOF;) output += static_cast<char>(c);
  return output;
}

}  // namespace metamarch::tutorial
