// The exit status: 0 for success, 2 for a wrong command line and 1 for any other failure.
#include <csignal>
#include <exception>
#include <iostream>
#include <new>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "app/cli/usage_error.hpp"
#include "app/cli/words.hpp"
#include "app/lab/child.hpp"

namespace metamarch {
namespace {

int run(int argc, char** argv) {
  try {
    runCommandLine(argc, argv);
    if (!std::cout.flush()) throw Error(Error::Kind::kIo, "cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    printError(error.what());
    return 2;
  } catch (const Error& error) {
    printError(withFlags(error.what(), error.remedies()));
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
  if (argc == 3 && argv[1] == metamarch::lab::kChildArgument) metamarch::lab::serveParent(argv[2]);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails the write, like a full disk.
  const int status = metamarch::run(argc, argv);
  // A shell stops its loop on Ctrl-C only if the program dies of the signal.
  if (const int signal = metamarch::InterruptGuard::caught(); signal != 0 && status != 0) {
    std::raise(signal);
  }
  return status;
}
