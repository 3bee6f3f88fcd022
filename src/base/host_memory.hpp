// Linux grants memory that it has not got, and kills the process that then uses it. So before a
// large allocation the library asks how much there is.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "metamarch/error.hpp"

namespace metamarch {

/// What this process could still take: the least that the machine, the process's control groups
/// (containers and SLURM jobs) and its limits on address space and data leave. Tests give another
/// `root` for /proc and /sys.
double freeHostBytes(const std::string& root = {});

/// A mesh that is too large. How to make it smaller depends on its source, so Mesher::mesh adds
/// that.
struct NoRoom : Error {
  explicit NoRoom(const std::string& cause) : Error(Kind::kTooLarge, cause) {}
};

/// Throws unless that much is free. `what` needs it, and `advice` says how to need less. Without
/// advice, it throws NoRoom.
void requireHostMemory(std::size_t bytes, const char* what, const char* advice = nullptr);

/// For memory that is not yet touched. Huge pages take a 512th of the faults, which are most of the
/// cost of filling it.
void preferHugePages(void* memory, std::size_t bytes);

/// Memory with no values in it, aligned to a cache line. Throws std::bad_alloc.
std::shared_ptr<char> allocateUninitialized(std::size_t bytes);

}  // namespace metamarch
