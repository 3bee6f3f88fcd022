#include "app/lab/small_mesher.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "app/lab/emulated_device.hpp"
#include "app/lab/gpu_device.hpp"
#include "metamarch/mesher.hpp"
#include "tests/io/files.hpp"

namespace metamarch::lab {
namespace {

std::vector<float> frameOn(Device& device) {
  Trial trial(device, 0);
  return meshMetaballs(trial, 1.5, 24);
}

/// The four solutions together must draw what the host's own stages do.
template <class Load>
void expectTheHostsSurface(Device& device, Load load) {
  const std::vector<float> expected = frameOn(device);
  for (const Exercise& exercise : exercises()) {
    if (exercise.shows != Exercise::Shows::kMetaballs) continue;
    EXPECT_TRUE(load(Submission{&exercise, std::string(exercise.solution())}).empty());
    EXPECT_TRUE(device.has(exercise.kernel));
  }
  EXPECT_GT(expected.size(), 9U * 500);
  EXPECT_THAT(frameOn(device), testing::Pointwise(testing::FloatNear(1e-4F), expected));
}

/// The compilers work in the current folder, and nvcc must be on the PATH, as in the lab's child.
class LabMesher : public FileTest {
 protected:
  LabMesher() {
    std::filesystem::current_path(folder_);
    addNvccToPath();
  }
  ~LabMesher() override { std::filesystem::current_path(before_); }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

TEST_F(LabMesher, RunsInTheEmulator) {
  EmulatedDevice device;
  expectTheHostsSurface(device, [&](const Submission& submission) {
    return device.load(submission, emulator::Tracer::Watch::kBounds);
  });
}

TEST_F(LabMesher, BothCompilersWorkInOneFolder) {
  if (METAMARCH_HAS_CUDA == 0) GTEST_SKIP() << "this build has no nvcc";
  const Submission answer{findExercise("add"), "#include <cuda_runtime.h>\n" +
                                                   std::string(findExercise("add")->solution())};
  EXPECT_TRUE(compileForEmulator(answer, false).errors.empty());
  EXPECT_THAT(compileForGpu(answer, 90).cubin, testing::HasSubstr(".text._Z3add"));
}

TEST_F(LabMesher, RunsOnTheGpu) {
  const BackendStatus status = backendStatus(Backend::kCuda);
  if (!status.available) GTEST_SKIP() << status.description;
  const auto gpu = GpuDevice::open();
  expectTheHostsSurface(*gpu, [&](const Submission& submission) { return gpu->load(submission); });
}

}  // namespace
}  // namespace metamarch::lab
