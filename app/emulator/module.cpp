#include "app/emulator/module.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <sstream>

#include "metamarch/error.hpp"

namespace metamarch::emulator {

Module::Module(const std::string& path, std::string_view listing) {
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw Error(Error::Kind::kIo, std::string("cannot load the compiled kernel (") + dlerror() +
                                      "); TMPDIR must name a folder that programs may run from");
  }
  entry_ = reinterpret_cast<Entry>(dlsym(handle, "metamarch_entry"));
  runtime_ = static_cast<Runtime**>(dlsym(handle, "metamarch_runtime"));
  // Asking for one thread-local variable also makes this thread's copy of them all.
  dynamic_shared_ = reinterpret_cast<char* (*)()>(dlsym(handle, "metamarch_dynamic_shared"))();
  char* thread_locals = nullptr;
  dlinfo(handle, RTLD_DI_TLS_DATA, static_cast<void*>(&thread_locals));
  Dl_info info{};
  dladdr(static_cast<void*>(runtime_), &info);
  base_ = static_cast<char*>(info.dli_fbase);
  writable_ = reinterpret_cast<const char*>(runtime_);

  // The dynamic symbols come first, and are repeated in the full table.
  const std::size_t lines_start = std::min(listing.find("Contents of the"), listing.size());
  std::istringstream symbols(std::string(
      listing.substr(0, lines_start).substr(std::min(listing.find("'.symtab'"), lines_start))));
  for (std::string row; std::getline(symbols, row);) readSymbol(row, thread_locals);
  std::istringstream lines(std::string(listing.substr(lines_start)));
  for (std::string row; std::getline(lines, row);) readLine(row);
  std::ranges::stable_sort(rows_, {}, &Row::offset);
}

// "12: 0000000000010000  4096 TLS  LOCAL  DEFAULT  14 transpose(float const*, float*)::tile"
void Module::readSymbol(const std::string& row, char* thread_locals) {
  std::istringstream words(row);
  std::string number, size, type, binding, visibility, section, name;
  std::size_t offset = 0;
  words >> number >> std::hex >> offset >> size >> type >> binding >> visibility >> section;
  if (!std::getline(words >> std::ws, name) || (type != "TLS" && type != "OBJECT")) return;
  if (name.starts_with("metamarch") || name.starts_with('_')) return;
  const std::size_t bytes = std::stoull(size, nullptr, 0);
  name.erase(0, name.rfind(':') + 1);
  if (type == "TLS") {
    shared_.push_back({name, thread_locals + offset, bytes});
  } else {
    globals_.push_back({name, base_ + offset, bytes});
  }
}

// "kernel.cu   12   0x1139   x"
void Module::readLine(const std::string& row) {
  std::istringstream words(row);
  std::string file;
  int line = 0;
  std::uint32_t offset = 0;
  if (words >> file >> line >> std::hex >> offset) {
    rows_.push_back({offset, file == kSourceName ? line : 0});
  }
}

int Module::lineOf(std::uint32_t offset) const {
  const auto after = std::ranges::lower_bound(rows_, offset, {}, &Row::offset);
  return after == rows_.begin() ? 0 : after[-1].line;
}

}  // namespace metamarch::emulator
