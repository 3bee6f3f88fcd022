#include "base/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <mutex>

#include "base/system_error.hpp"

namespace metamarch {
namespace {

struct sigaction earlier_handler;

[[noreturn]] void failChanged(const std::filesystem::path& path, const char* how) {
  throw Error(Error::Kind::kIo, path.string() + ": the file has changed since it was opened (it " +
                                    how + "); open it again");
}

}  // namespace

/// One mapping, in a list that the signal handler walks. A handler can take no lock, so entries are
/// never freed or unlinked, only used again.
struct MappedFile::Entry {
  static inline std::atomic<Entry*> first = nullptr;

  Entry* next = nullptr;
  std::atomic<const MappedFile*> file = nullptr;  ///< Null if the entry is free.
  std::atomic<std::uintptr_t> start = 0;
  std::atomic<std::size_t> size = 0;
  std::atomic<bool> damaged = false;

  static Entry* take(const MappedFile* owner) {
    for (Entry* entry = first; entry != nullptr; entry = entry->next) {
      const MappedFile* none = nullptr;
      if (entry->file.compare_exchange_strong(none, owner)) return entry;
    }
    auto* entry = new Entry{first, owner};
    while (!first.compare_exchange_weak(entry->next, entry)) continue;
    return entry;
  }

  static Entry* holding(const void* address) {
    for (Entry* entry = first; entry != nullptr; entry = entry->next) {
      // Reading the start twice rules out an entry that another file took over in between.
      const std::uintptr_t start = entry->start;
      const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - start;
      if (start != 0 && offset < entry->size && entry->start == start) return entry;
    }
    return nullptr;
  }
};

void MappedFile::onBusError(int signal, siginfo_t* info, void* context) {
  const bool is_fault = info->si_code > 0;  // And not sent by a process.
  if (Entry* entry = is_fault ? Entry::holding(info->si_addr) : nullptr) {
    entry->damaged = true;
    const std::string_view bytes = entry->file.load()->bytes_;
    if (mmap(const_cast<char*>(bytes.data()), bytes.size(), PROT_READ,
             MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED) {
      return;
    }
  }
  if ((earlier_handler.sa_flags & SA_SIGINFO) != 0) {
    return earlier_handler.sa_sigaction(signal, info, context);
  }
  sigaction(SIGBUS, &earlier_handler, nullptr);
  raise(SIGBUS);
}

MappedFile::MappedFile(const std::filesystem::path& path) : path_(path) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action {};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &earlier_handler);
  });
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) failSystem(path, "open");
  try {
    if (fstat(descriptor_, &opened_) != 0) failSystem(path, "open");
    if (!S_ISREG(opened_.st_mode)) {
      throw Error(Error::Kind::kIo,
                  path.string() + (S_ISDIR(opened_.st_mode) ? ": is a folder, not a file"
                                                            : ": is not a regular file"));
    }
    const auto size = static_cast<std::size_t>(opened_.st_size);
    if (size == 0) return;
    const void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_, 0);
    if (address == MAP_FAILED) failSystem(path, "read");
    bytes_ = {static_cast<const char*>(address), size};
  } catch (...) {
    close(descriptor_);
    throw;
  }
  entry_ = Entry::take(this);
  entry_->damaged = false;
  entry_->size = bytes_.size();
  entry_->start = reinterpret_cast<std::uintptr_t>(bytes_.data());
}

MappedFile::~MappedFile() {
  if (entry_ != nullptr) {
    entry_->start = 0;
    entry_->file = nullptr;
    munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }
  close(descriptor_);
}

void MappedFile::evict() const {
  madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

void MappedFile::checkWhole() const {
  struct stat now {};
  if (fstat(descriptor_, &now) != 0) failSystem(path_, "read");
  if (now.st_size < opened_.st_size) failChanged(path_, "was cut short");
  if (entry_ != nullptr && entry_->damaged) failChanged(path_, "was cut short, or cannot be read");
}

void MappedFile::checkHolderOf(const void* address) {
  const Entry* entry = Entry::holding(address);
  if (entry == nullptr) return;
  const MappedFile& file = *entry->file;
  file.checkWhole();
  struct stat now {};
  if (fstat(file.descriptor_, &now) != 0 || now.st_mtim.tv_sec != file.opened_.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != file.opened_.st_mtim.tv_nsec) {
    failChanged(file.path_, "was written to");
  }
}

}  // namespace metamarch
