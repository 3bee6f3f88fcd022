// A learner's file, compiled for the emulator and loaded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/emulator/runtime.hpp"

namespace metamarch::emulator {

/// What `#line` calls the learner's file, whatever its real name.
inline constexpr std::string_view kSourceName = "kernel.cu";

struct Variable {
  std::string name;
  char* address;
  std::size_t bytes;
};

/// It stays loaded for the life of the process, and belongs to the thread that loaded it.
class Module {
 public:
  /// `listing` is what `readelf --syms --debug-dump=decodedline` says of it. Throws Error.
  Module(const std::string& path, std::string_view listing);

  Entry entry() const { return entry_; }
  void attach(Runtime* runtime) const { *runtime_ = runtime; }

  /// Code is named by its distance from the start of the module.
  std::uint32_t offsetOf(const void* code) const { return static_cast<const char*>(code) - base_; }
  /// The line of the call that returns to this offset, or 0 if it is not in the learner's file.
  int lineOf(std::uint32_t offset) const;

  const std::vector<Variable>& sharedVariables() const { return shared_; }
  char* dynamicShared() const { return dynamic_shared_; }
  /// Those marked __device__ or __constant__.
  const std::vector<Variable>& globalVariables() const { return globals_; }
  /// Whether this is among the module's code and literals.
  bool holdsConstant(const char* address) const { return address >= base_ && address < writable_; }

 private:
  struct Row {
    std::uint32_t offset;
    int line;
  };

  void readSymbol(const std::string& row, char* thread_locals);
  void readLine(const std::string& row);

  char* base_ = nullptr;
  const char* writable_ = nullptr;
  Entry entry_ = nullptr;
  Runtime** runtime_ = nullptr;
  char* dynamic_shared_ = nullptr;
  std::vector<Variable> shared_;
  std::vector<Variable> globals_;
  std::vector<Row> rows_;  ///< In order of offset.
};

}  // namespace metamarch::emulator
