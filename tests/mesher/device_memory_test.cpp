// Sources and outputs in the caller's device memory, on the caller's stream.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "cuda/device_memory.hpp"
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
  Mesh written() {
    Mesh mesh{{},
              std::vector<Vec3f>(kRoom),
              std::vector<Vec3f>(kRoom),
              std::vector<Color>(kRoom),
              std::vector<Triangle>(kRoom)};
    memory_.download(
        {kRoom, kRoom},
        {mesh.positions.data(), mesh.normals.data(), mesh.colors.data(), mesh.triangles.data()},
        nullptr);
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
  gpu::DeviceArrays memory_;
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
  const Particles particles{.positions = {gpu::Staging().upload(positions, 2, buffer, nullptr), 2},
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
  gpu::Staging().upload(static_cast<const char*>(host.data), bytes, real, stream);
  const Volume device{
      .data = late.reserve<char>(bytes), .dims = host.dims, .memory = Memory::kDevice};
  const Mesh expected = mesh(host, {.level = 0.5});

  Mesher streamed({.backend = Backend::kCuda, .stream = stream});
  for (const auto& [used, call] :
       {std::pair(&streamed, CallOptions{}), {&mesher(), {.stream = stream}}}) {
    Mesh result;
    used->mesh(host, {.level = 0.5}, result, call);  // Allocating would wait for every stream.
    check(cudaMemsetAsync(late.data<char>(), 0, bytes, stream), "clear");
    const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };
    check(cudaLaunchHostFunc(stream, pause, nullptr), "pause");
    check(cudaMemcpyAsync(late.data<char>(), real.data<char>(), bytes, cudaMemcpyDeviceToDevice,
                          stream),
          "copy");
    used->mesh(device, {.level = 0.5}, result, call);
    EXPECT_TRUE(result == expected);
  }
  check(cudaStreamDestroy(stream), "destroy the stream");
}

TEST_P(Cuda, HandlesOwnWhatTheyKeepOnTheDevice) {
  const MeshOptions options{.samples = 40, .level = 0.5, .edges = true};
  Volume turned = ripples();
  turned.dims = {20, 30, 40};
  turned.strides = {1200, 40, 1};
  const Volume part = crop(turned, {1, 2, 3}, {15, 25, 35});
  const Source volume = toDevice(part);
  DeviceMesh held;
  mesher().mesh(crop(std::get<Volume>(volume), {1, 1, 1}, {9, 20, 30}), options, held);
  const Mesh expected = mesh(crop(part, {1, 1, 1}, {9, 20, 30}), options);
  EXPECT_TRUE(held.toHost() == expected);
  EXPECT_EQ(held.info().triangles, expected.triangles.size());
  EXPECT_EQ(held.arrays().colors, nullptr);
  GridEdge first;
  check(cudaMemcpy(&first, held.arrays().edges, sizeof first, cudaMemcpyDeviceToHost), "read");
  EXPECT_EQ(first, expected.edges[0]);

  Source particles;
  Mesh of_particles;
  {
    const std::vector<Vec3f> positions{{0, 0, 0}, {1, 1, 0}};
    const std::vector<float> numbers{1, 0.5};
    const std::vector<Color> colors{{255, 0, 0}, {0, 0, 255}};
    const Particles host{.positions = positions,
                         .radii = numbers,
                         .colors = colors,
                         .attributes = {{"n", 1, numbers}}};
    particles = toDevice(host);
    of_particles = mesh(host, {.samples = 50, .normals = false});
  }
  mesher().mesh(particles, {.samples = 50, .normals = false}, held);
  particles = {};
  EXPECT_TRUE(held.toHost() == of_particles);
}

/// Takes all of the GPU's free memory but `left`.
gpu::DeviceBuffer takeAllBut(std::size_t left) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure memory");
  gpu::DeviceBuffer taken;
  taken.reserve<char>(free - left);
  return taken;
}

TEST_P(Cuda, RunningOutOfRoomForAVolumeTakesItInSlabs) {
  const Volume plain =
      makeVolume<float>(SampleType::kFloat32, {400, 410, 450}, [](int x, int y, int z) {
        return std::sin(0.02 * x + 0.03 * z) + std::sin(0.025 * y) + 0.002 * z;
      });
  Volume z_fastest = plain;
  z_fastest.dims = {450, 410, 400};
  z_fastest.strides = {400 * 410, 400, 1};
  Volume y_slowest = plain;
  y_slowest.dims = {400, 450, 410};
  y_slowest.strides = {1, 400 * 410, 400};
  for (const Volume& volume : {plain, z_fastest, y_slowest}) {
    const MeshOptions options{.level = 1.2, .open = volume.dims[1] == 450};
    const Mesh expected = mesh(volume, options);
    Mesher cramped({.backend = Backend::kCuda});
    const gpu::DeviceBuffer taken = takeAllBut(std::size_t{220} << 20);
    EXPECT_THAT(errorOf(Error::Kind::kTooLarge, [&] { toDevice(volume); }),
                testing::HasSubstr("out of GPU memory"));
    Mesh result;
    cramped.mesh(volume, options, result);
    EXPECT_TRUE(result == expected);
  }
}

TEST_P(Cuda, RunningOutOfMemoryIsAnErrorThatItSurvives) {
  const Volume stripes = makeVolume<std::uint8_t>(SampleType::kUint8, {300, 300, 300},
                                                  [](int x, int, int) { return x % 2; });
  {
    const gpu::DeviceBuffer taken = takeAllBut(std::size_t{220} << 20);
    EXPECT_THAT(errorOf(Error::Kind::kTooLarge, [&] { mesh(stripes, {.level = 0.5}); }),
                testing::HasSubstr("out of GPU memory"));
  }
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
