// The libFuzzer target for every reader. METAMARCH_FUZZ_NAME is the name that each input is given,
// such as "a.nrrd", and so chooses the reader.
#include <tbb/global_control.h>

#include <cstdint>
#include <cstdlib>

#include "tests/io/read_bytes.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const char* name = std::getenv("METAMARCH_FUZZ_NAME");
  metamarch::readsSoundly(name != nullptr ? name : "a.json",
                          {reinterpret_cast<const char*>(data), size});
  return 0;
}
