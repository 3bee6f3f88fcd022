// The emulator, as a Device.
#pragma once

#include <map>

#include "app/emulator/tracer.hpp"
#include "app/lab/compile.hpp"
#include "app/lab/device.hpp"

namespace metamarch::lab {

class EmulatedDevice final : public Device {
 public:
  /// Replaces any kernel of the same name, or else returns the compiler's errors. A kernel that is
  /// only kept in bounds runs much faster, and leaves no trace.
  std::vector<Finding> load(const Submission& submission, emulator::Tracer::Watch watch);

  const emulator::Tracer& tracer() const { return tracer_; }

  bool has(std::string_view kernel) const override { return kernels_.contains(kernel); }
  void* upload(const Array& array, const void* data) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void clear() override { tracer_.clear(); }
  std::vector<Finding> launch(std::string_view kernel, Dim grid, Dim block,
                              std::span<std::uint64_t> arguments) override;
  void explain(Finding& wrong, const void* address) const override;

 private:
  struct Kernel {
    emulator::Module module;
    std::string dynamic_shared;
    emulator::Tracer::Watch watch;
  };

  emulator::Tracer tracer_;
  std::map<std::string_view, Kernel> kernels_;
  const Kernel* last_ = nullptr;
};

}  // namespace metamarch::lab
