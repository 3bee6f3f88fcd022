// The standard cases of `metamarch bench`, which docs/performance.md defines.
#pragma once

#include <string>
#include <vector>

#include "metamarch/mesher.hpp"

namespace metamarch::bench {

struct Workload {
  Source source;
  MeshOptions options;
};

struct Case {
  std::string name;
  std::vector<int> samples;  ///< The sizes that run unless one is asked for.
  Workload (*make)(int samples);
};

std::vector<Case> standardCases();

}  // namespace metamarch::bench
