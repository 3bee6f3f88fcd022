// The steps around a kernel that makes c from a and b: allocate, copy in, launch, copy out, check.
#pragma once

#include "cuda/tutorial/device.cuh"

namespace metamarch::tutorial {

/// Calls launch(a, b, c, n) with copies of the arrays on the GPU: once, unless they are so long
/// that it must be done in slices. Records the times and the check, and returns c.
template <class Launch>
std::vector<int> roundTrip(Lab& lab, Result& result, const std::vector<int>& a,
                           const std::vector<int>& b, const std::vector<int>& expected,
                           Launch launch) {
  const int n = static_cast<int>(a.size());
  std::vector<int> c(n);
  lab.begin(result.name);

  Stopwatch watch;
  DeviceArray<int> device_a(n), device_b(n), device_c(n);
  result.allocate = watch.lap();

  device_a.copyFrom(a.data());
  device_b.copyFrom(b.data());
  result.copy_in = watch.lap();

  // The memory may be the last run's, and then a kernel that did nothing would pass the check.
  device_c.clear();
  const double first_size = 1048576.0 * std::min(result.threads, 64);
  launchInSlices(result, n, first_size, [&](int first, int count) {
    lab.progress(1.0 * first / n);
    launch(device_a.data() + first, device_b.data() + first, device_c.data() + first, count);
  });

  watch.lap();
  device_c.copyTo(c.data());
  result.copy_out = watch.lap();

  result.verified = c == expected;
  lab.record(result);
  return c;
}

}  // namespace metamarch::tutorial
