// metamarch bench: times the standard cases, or one input.
#pragma once

#include <cstddef>
#include <optional>

#include "app/cli/shared_options.hpp"

namespace metamarch {

struct BenchArguments {
  std::optional<std::size_t> standard_case;  ///< Its place in bench::standardCases().
  InputArguments input;
  MesherOptions mesher;
  bool host_memory = false;
  bool json = false;
};

void runBench(const BenchArguments& arguments);

}  // namespace metamarch
