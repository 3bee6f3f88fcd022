// Memory with a fence round it.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>

namespace metamarch::emulator {

/// Zeroed pages, with `margin` bytes on each side that belong to nothing and fault when touched.
class Pages {
 public:
  /// `margin` is a multiple of 64 KiB.
  Pages(std::size_t bytes, std::size_t margin) : margin_(margin) {
    const std::size_t total = bytes + 2 * margin;
    void* start = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    start_ = {static_cast<char*>(start), Unmap{total}};
    if (mprotect(data(), bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }

  char* data() const { return start_.get() + margin_; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(char* start) const { munmap(start, bytes); }
  };

  std::size_t margin_;
  std::unique_ptr<char, Unmap> start_{nullptr, Unmap{0}};
};

}  // namespace metamarch::emulator
