// Sources and outputs in the caller's device memory, on the caller's stream.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "cuda/device_mesh.hpp"
#include "tests/mesher/backends.hpp"
#include "tests/mesher/mesh_checks.hpp"
#include "tests/mesher/reference_field.hpp"

namespace metamarch::test {
namespace {

using gpu::check;

/// Owns ample memory filled with a marker, but admits only to the room that was asked for.
class MarkedDeviceOutput final : public MeshOutput {
 public:
  static constexpr std::size_t kRoom = 100000;
  static constexpr std::uint32_t kMarker = 0x7F7F7F7F;

  MarkedDeviceOutput() : buffers_(memory_.reserve(kRoom, kRoom, true)) {
    for (void* array :
         std::initializer_list<void*>{buffers_.positions, buffers_.normals, buffers_.triangles}) {
      check(cudaMemset(array, 0x7F, kRoom * sizeof(Vec3f)), "mark");
    }
    check(cudaMemset(buffers_.colors, 0x7F, kRoom * sizeof(Color)), "mark");
    check(cudaDeviceSynchronize(), "mark");
    buffers_.vertex_capacity = 0;
    buffers_.triangle_capacity = 0;
  }

  Memory memory() const override { return Memory::kDevice; }

  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool) override {
    ++requests;
    buffers_.vertex_capacity = std::max(buffers_.vertex_capacity, std::min(vertices, limit));
    buffers_.triangle_capacity = std::max(buffers_.triangle_capacity, triangles);
    return buffers_;
  }

  /// Everything before the first marker. Fails the test if anything after it was written.
  Mesh written() const {
    Mesh mesh{{},
              std::vector<Vec3f>(kRoom),
              std::vector<Vec3f>(kRoom),
              std::vector<Color>(kRoom),
              std::vector<Triangle>(kRoom)};
    gpu::Staging staging(nullptr);
    memory_.copyTo(
        {mesh.positions.data(), mesh.normals.data(), mesh.colors.data(), mesh.triangles.data()},
        {kRoom, kRoom}, staging);
    const auto trim = [](auto& items) {
      const auto marker = items.back();
      const auto end = std::ranges::find(items, marker);
      EXPECT_EQ(std::count(end, items.end(), marker), items.end() - end);
      items.erase(end, items.end());
    };
    EXPECT_EQ(mesh.triangles.back()[2], kMarker);
    trim(mesh.positions);
    trim(mesh.normals);
    trim(mesh.colors);
    trim(mesh.triangles);
    return mesh;
  }

  int requests = 0;
  std::size_t limit = kRoom;

 private:
  gpu::DeviceMesh memory_;
  MeshBuffers buffers_;
};

Volume ripples() {
  return makeVolume<float>(SampleType::kFloat32, {40, 30, 20}, [](int x, int y, int z) {
    return std::sin(0.3 * x) + std::sin(0.4 * y) + std::sin(0.5 * z);
  });
}

TEST_P(Cuda, AsksForRoomOnlyWhenTheMeshOutgrowsIt) {
  Scene scene = randomScene(1, 10, Falloff::kCubic, false);
  scene.elements[0].color = Color{255, 0, 0};
  MarkedDeviceOutput output;
  for (const auto& [samples, requests] : {std::pair(30, 2), std::pair(30, 3), std::pair(60, 5)}) {
    mesher().mesh(scene, {.samples = samples}, output);
    EXPECT_EQ(output.requests, requests);
    EXPECT_TRUE(output.written() == mesh(scene, {.samples = samples}));
  }
}

TEST_P(Cuda, WritesNothingWhenTheOutputCannotGrow) {
  MarkedDeviceOutput output;
  output.limit = 100;
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(
        errorOf(Error::Kind::kTooLarge, [&] { mesher().mesh(ripples(), {.level = 0}, output); }),
        testing::HasSubstr("no room"));
  }
  EXPECT_TRUE(output.written() == Mesh{});
}

TEST_P(Cuda, ReadsDeviceMemoryAtAnyAlignment) {
  const Volume host = ripples();
  const std::size_t count = 40 * 30 * 20;
  gpu::DeviceBuffer buffer;
  for (const int offset : {0, 1}) {
    float* data = buffer.reserve<float>(count + 1) + offset;
    check(cudaMemcpy(data, host.data, count * sizeof(float), cudaMemcpyHostToDevice), "upload");
    const Volume device{.data = data, .dims = host.dims, .memory = Memory::kDevice};
    EXPECT_TRUE(mesh(device, {.level = 0}) == mesh(host, {.level = 0}));
  }

  const Vec3f positions[] = {{0, 0, 0}, {1, 1, 0}};
  const Particles particles{.positions = {gpu::Staging(nullptr).upload(positions, 2, buffer), 2},
                            .memory = Memory::kDevice};
  EXPECT_TRUE(mesh(particles, {.samples = 30}) == mesh(Particles{positions}, {.samples = 30}));
}

TEST_P(Cuda, WaitsForEarlierWorkOnTheCallersStream) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const Volume host = ripples();
  const std::size_t bytes = 40 * 30 * 20 * sizeof(float);
  gpu::DeviceBuffer real;
  gpu::DeviceBuffer late;
  gpu::Staging(stream).upload(static_cast<const char*>(host.data), bytes, real);
  const Volume device{
      .data = late.reserve<char>(bytes), .dims = host.dims, .memory = Memory::kDevice};
  const Mesh expected = mesh(host, {.level = 0.5});

  Mesher streamed({.backend = Backend::kCuda, .stream = stream});
  Mesh result;
  streamed.mesh(host, {.level = 0.5}, result);  // Allocating would wait for every stream.
  check(cudaMemsetAsync(late.data<char>(), 0, bytes, stream), "clear");
  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };
  check(cudaLaunchHostFunc(stream, pause, nullptr), "pause");
  check(cudaMemcpyAsync(late.data<char>(), real.data<char>(), bytes, cudaMemcpyDeviceToDevice,
                        stream),
        "copy");
  streamed.mesh(device, {.level = 0.5}, result);
  EXPECT_TRUE(result == expected);
  check(cudaStreamDestroy(stream), "destroy the stream");
}

TEST_P(Cuda, RunningOutOfMemoryIsAnErrorThatItSurvives) {
  // The copy of 2 TB of samples cannot be allocated, so they are never read.
  Volume huge = ripples();
  huge.type = SampleType::kFloat64;
  huge.dims = {6400, 6400, 6400};
  EXPECT_THAT(errorOf(Error::Kind::kTooLarge, [&] { mesh(huge, {.level = 0}); }),
              testing::HasSubstr("out of GPU memory"));
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  EXPECT_TRUE(isClosedSolid(mesh(ripples(), {.level = 0})));
}

TEST_P(Cuda, RepeatsARunThatNeedsMoreBricks) {
  // A sample in each of 42³ bricks, which is more than a new mesher has slots for.
  const Volume dots = makeVolume<std::uint8_t>(SampleType::kUint8, {294, 294, 294},
                                               [](auto... at) { return ((at % 7 == 3) && ...); });
  const Mesh result = mesh(dots, {.level = 0.5});
  EXPECT_EQ(result.positions.size(), 6 * 42 * 42 * 42);
  EXPECT_TRUE(result.triangles == meshOnCpu(dots, {.level = 0.5}).triangles);
}

}  // namespace
}  // namespace metamarch::test
