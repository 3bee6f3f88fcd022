// This machine's GPU, as a Device.
#pragma once

#include <memory>

#include "app/lab/device.hpp"
#include "app/lab/exercise.hpp"

namespace metamarch::lab {

class GpuDevice : public Device {
 public:
  /// Throws Error if there is none that works.
  static std::unique_ptr<GpuDevice> open();

  virtual std::string name() const = 0;

  /// Returns nvcc's errors. Throws Error if nvcc is missing.
  virtual std::vector<Finding> load(const Submission& submission) = 0;

  /// Of the last launch, as the GPU timed it.
  virtual double kernelMs() const = 0;
};

}  // namespace metamarch::lab
