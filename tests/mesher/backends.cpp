#include "tests/mesher/backends.hpp"

#include <hwy/targets.h>

namespace metamarch::test {

void Conformance::SetUp() {
  const BackendStatus status = backendStatus(GetParam().backend);
  if (!status.available) GTEST_SKIP() << status.description;
  hwy::DisableTargets(GetParam().disabled_targets);
  mesher_ = std::make_unique<Mesher>(MesherOptions{.backend = GetParam().backend});
}

void Conformance::TearDown() {
  hwy::DisableTargets(0);
}

Mesh Conformance::mesh(const Source& source, const MeshOptions& options) {
  Mesh result;
  mesher_->mesh(source, options, result);
  return result;
}

Mesh meshOnCpu(const Source& source, const MeshOptions& options, int threads) {
  Mesh result;
  Mesher({.backend = Backend::kCpu, .threads = threads}).mesh(source, options, result);
  return result;
}

namespace {

// Highway gives better instruction sets lower bits.
constexpr BackendChoice kCuda{"Cuda", Backend::kCuda, 0};
constexpr BackendChoice kCpu{"Cpu", Backend::kCpu, 0};
constexpr BackendChoice kAvx2{"CpuUpToAvx2", Backend::kCpu, HWY_AVX2 - 1};
constexpr BackendChoice kSse4{"CpuUpToSse4", Backend::kCpu, HWY_SSE4 - 1};
constexpr BackendChoice kBaseline{"CpuBaseline", Backend::kCpu, HWY_STATIC_TARGET - 1};

std::string nameOf(const testing::TestParamInfo<BackendChoice>& choice) {
  return choice.param.name;
}

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::Values(kCuda, kCpu, kAvx2, kSse4, kBaseline),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(, LargeInput, testing::Values(kCuda, kCpu), nameOf);
INSTANTIATE_TEST_SUITE_P(, Cuda, testing::Values(kCuda), nameOf);

}  // namespace
}  // namespace metamarch::test
