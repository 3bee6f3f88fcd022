#include "app/lab/emulated_device.hpp"

#include <algorithm>

namespace metamarch::lab {

std::vector<Finding> EmulatedDevice::load(const Submission& submission,
                                          emulator::Tracer::Watch watch) {
  EmulatorBuild build = compileForEmulator(submission, watch == emulator::Tracer::Watch::kBounds);
  if (build.module) {
    kernels_.insert_or_assign(submission.exercise->kernel,
                              Kernel{std::move(*build.module), build.dynamic_shared, watch});
  }
  return build.errors;
}

void* EmulatedDevice::upload(const Array& array, const void* data) {
  void* copy = tracer_.allocate(array);
  download(copy, data, array.count * array.element_bytes);
  return copy;
}

void EmulatedDevice::download(void* to, const void* from, std::size_t bytes) {
  std::copy_n(static_cast<const char*>(from), bytes, static_cast<char*>(to));
}

std::vector<Finding> EmulatedDevice::launch(std::string_view kernel, Dim grid, Dim block,
                                            std::span<std::uint64_t> arguments) {
  last_ = &kernels_.at(kernel);
  const int words = last_->dynamic_shared.empty() ? 0 : kSharedBytesForThread / 4;
  const Array shared{
      .name = last_->dynamic_shared, .count = words * volumeOf(block), .shared = true};
  return tracer_.run(last_->module, grid, block, shared, arguments.data(), last_->watch);
}

void EmulatedDevice::explain(Finding& wrong, const void* address) const {
  const emulator::Touch change = tracer_.lastChange(address);
  if (change.time == 0) {
    wrong.message += " No thread wrote this one.";
  } else {
    wrong.line = last_->module.lineOf(change.code);
    wrong.message += " This one was last written by " +
                     nameThread(tracer_.trace(), change.block, change.thread) + '.';
  }
}

}  // namespace metamarch::lab
