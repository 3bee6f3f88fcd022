// What MesherOptions::threads comes to on this machine.
#pragma once

#include <tbb/info.h>

#include <algorithm>

namespace metamarch {

inline int threadCount(int asked) {
  const int cores = tbb::info::default_concurrency();
  return asked == 0 ? cores : std::min(asked, cores);
}

}  // namespace metamarch
