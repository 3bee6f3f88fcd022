// The table of commands, and the exit status: 0 for success, 2 for a wrong command line and 1 for
// any other failure.
#include <csignal>
#include <exception>
#include <iostream>
#include <new>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/parser.hpp"
#include "metamarch/error.hpp"

namespace metamarch {
namespace {

// The first one runs when no command is named.
constexpr CommandEntry kCommands[] = {
    {"view", "Open the window (the default)", makeViewCommand},
    {"render", "Draw a picture, a turntable or an animation, without a display", makeRenderCommand},
    {"export", "Write a mesh as .ply, .stl, .obj or .glb", makeExportCommand},
    {"tutorial", "Run a CUDA lesson, or list them", makeTutorialCommand},
    {"bench", "Time the standard cases, or one input", makeBenchCommand},
    {"info", "Say what is in a file, or which back ends work here", makeInfoCommand},
};

int run(int argc, char** argv) {
  try {
    const auto command = parseCommandLine(kCommands, {argv + 1, argv + argc});
    if (command) command->run();
    if (!std::cout.flush()) throw Error(Error::Kind::kIo, "cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    printError(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    printError("out of memory; try a smaller size, such as fewer --samples");
  } catch (const std::exception& error) {
    printError(error.what());
  }
  return 1;
}

}  // namespace
}  // namespace metamarch

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails the write, like a full disk.
  const int status = metamarch::run(argc, argv);
  // A shell stops its loop on Ctrl-C only if the program dies of the signal.
  if (const int signal = metamarch::InterruptGuard::caught(); signal != 0 && status != 0) {
    std::raise(signal);
  }
  return status;
}
