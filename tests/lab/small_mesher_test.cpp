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
void expectTheHostsSurface(Device& device, const std::filesystem::path& folder, Load load) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  const std::vector<float> expected = frameOn(device);
  for (const Exercise& exercise : exercises()) {
    if (exercise.shows != Exercise::Shows::kMetaballs) continue;
    EXPECT_TRUE(load(Submission{&exercise, std::string(exercise.solution())}).empty());
    EXPECT_TRUE(device.has(exercise.kernel));
  }
  std::filesystem::current_path(before);
  EXPECT_GT(expected.size(), 9U * 500);
  EXPECT_THAT(frameOn(device), testing::Pointwise(testing::FloatNear(1e-4F), expected));
}

using LabMesher = FileTest;

TEST_F(LabMesher, RunsInTheEmulator) {
  EmulatedDevice device;
  expectTheHostsSurface(device, folder_, [&](const Submission& submission) {
    return device.load(submission, emulator::Tracer::Watch::kBounds);
  });
}

TEST_F(LabMesher, RunsOnTheGpu) {
  const BackendStatus status = backendStatus(Backend::kCuda);
  if (!status.available) GTEST_SKIP() << status.description;
  const auto gpu = GpuDevice::open();
  expectTheHostsSurface(*gpu, folder_,
                        [&](const Submission& submission) { return gpu->load(submission); });
}

}  // namespace
}  // namespace metamarch::lab
