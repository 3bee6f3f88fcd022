// Each way from a mesher to OpenGL's buffers. Those by CUDA skip without a GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "app/viewer/app.hpp"
#include "app/viewer/model/document.hpp"
#include "app/viewer/render/gl_window.hpp"
#include "app/viewer/render/mesh_feed.hpp"

#if METAMARCH_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace metamarch::viewer {
namespace {

constexpr MeshRoute kCpu{};
constexpr MeshRoute kCopy{.backend = Backend::kCuda, .force_copy = true};
constexpr MeshRoute kInterop{.backend = Backend::kCuda};

MeshJob classicAt(int samples) {
  return Document::open("classic", {.samples = samples}).job();
}

class Feed : public testing::Test {
 protected:
  void settle() {
    while (feed.busy()) feed.collect(std::chrono::seconds(1));
  }

  template <typename Value>
  std::vector<Value> read(GpuMesh::Array array, std::size_t count) const {
    std::vector<Value> values(count);
    glBindBuffer(GL_COPY_READ_BUFFER, feed.mesh().buffer(array));
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, count * sizeof(Value), values.data());
    return values;
  }

  void expectSameAsOnHost(int samples, const MeshRoute& route) {
    const MeshJob job = classicAt(samples);
    feed.request(job, route);
    settle();
    Mesh expected;
    Mesher({.backend = route.backend}).mesh(*job.source, job.options, expected);
    const MeshInfo& info = feed.mesh().info();
    const Mesh held{info.origin, read<Vec3f>(GpuMesh::kPositions, info.vertices),
                    read<Vec3f>(GpuMesh::kNormals, info.vertices),
                    read<Color>(GpuMesh::kColors, info.vertices),
                    read<Triangle>(GpuMesh::kTriangles, info.triangles)};
    EXPECT_GT(info.triangles, 0);
    EXPECT_TRUE(held == expected) << "at " << samples << " samples";
    EXPECT_EQ(feed.status().backend, route.backend);
  }

  void expectFailure(const MeshRoute& route) {
    MeshJob bad = classicAt(16);
    bad.options.samples = 1;
    feed.request(bad, route);
    EXPECT_THROW(settle(), Error);
  }

  GlWindow window{GlWindow::Mode::kOffScreen, glm::ivec2(16)};
  MeshFeed feed;
};

class CudaFeed : public Feed {
 protected:
  void SetUp() override {
    const BackendStatus cuda = backendStatus(Backend::kCuda);
    if (!cuda.available) GTEST_SKIP() << cuda.description;
  }
};

TEST_F(Feed, BuffersGrowToHoldEachMesh) {
  for (int samples : {16, 128, 32}) expectSameAsOnHost(samples, kCpu);
}

TEST_F(Feed, KeepsTheLastMeshMeanwhileAndSkipsToTheLatestJob) {
  expectSameAsOnHost(16, kCpu);
  feed.request(classicAt(32), kCpu);
  EXPECT_FALSE(feed.collect());
  EXPECT_EQ(feed.mesh().info().grid.dims[0], 16);
  feed.request(classicAt(40), kCpu);
  const MeshJob latest = classicAt(48);
  feed.request(latest, kCpu);
  settle();
  EXPECT_EQ(feed.mesh().info().grid.dims[0], 48);
  EXPECT_EQ(feed.status().meshes, 3);
  feed.request(latest, kCpu);
  EXPECT_FALSE(feed.busy());
}

TEST_F(Feed, CarriesOnAfterAFailure) {
  expectFailure(kCpu);
  expectSameAsOnHost(16, kCpu);
}

TEST_F(Feed, ForgetsTheFailureOfWhatWasCleared) {
  MeshJob bad = classicAt(16);
  bad.options.samples = 1;
  feed.request(bad, kCpu);
  feed.collect();
  feed.clear();
  expectSameAsOnHost(16, kCpu);
}

/// Hours of work for a CPU, and seconds for a GPU.
MeshJob endlessJob() {
  MeshJob job = classicAt(1024);
  Scene scene = std::get<Scene>(*job.source);
  job.options.bounds = boundsOf(gridOf(scene));
  scene.elements.resize(300000, {.strength = 0});
  job.source = std::make_shared<const Source>(scene);
  return job;
}

TEST_F(Feed, ALongJobShowsItsProgressAndGivesWayToFewerSamples) {
  feed.request(endlessJob(), kCpu);
  while (!feed.progress()) feed.collect(std::chrono::milliseconds(10));
  expectSameAsOnHost(16, kCpu);
  EXPECT_EQ(feed.status().meshes, 1);
}

TEST_F(CudaFeed, ALongJobMovesToTheBackground) {
  feed.request(endlessJob(), kInterop);
  EXPECT_FALSE(feed.collect());
  EXPECT_TRUE(feed.busy());
  settle();
  EXPECT_THAT(feed.status().copy_reason, testing::HasSubstr("background"));
  expectSameAsOnHost(16, kInterop);
  expectSameAsOnHost(32, kInterop);
  EXPECT_EQ(feed.status().interop, window.renderer().starts_with("NVIDIA"));
}

// The host's samples are wiped after the first mesh, so a second copy would give no surface.
TEST_F(CudaFeed, CopiesDataOnceWhateverTheLevelOrTheCut) {
  for (const MeshRoute& route : {kInterop, kCopy}) {
    std::vector<float> ramp(32 * 32 * 32);
    std::iota(ramp.begin(), ramp.end(), 0.0F);
    std::vector<Vec3f> points{{0, 0, 0}, {4, 0, 0}};
    for (const Source& source :
         {Source(Volume{.data = ramp.data(), .dims = {32, 32, 32}}), Source(Particles{points})}) {
      MeshJob job{std::make_shared<const Source>(source), {.level = 0.5}};
      feed.request(job, route);
      settle();
      job.options.level = 0.7;
      job.cut = {.clip = {{0.25, 0, 0}, {1, 1, 0.5}}, .radius_scale = 2};
      Mesh expected;
      Mesher({.backend = Backend::kCuda}).mesh(*job.shown(job.source), job.options, expected);
      if (std::holds_alternative<Particles>(source)) points[1] = points[0];
      std::ranges::fill(ramp, 0);
      feed.request(job, route);
      settle();
      EXPECT_TRUE(read<Vec3f>(GpuMesh::kPositions, feed.mesh().info().vertices) ==
                  expected.positions);
    }
  }
}

TEST_F(CudaFeed, BuffersGrowWhicheverWayWroteThemLast) {
  int samples = 16;
  for (const MeshRoute& route : {kInterop, kInterop, kCopy, kInterop, kCpu, kInterop}) {
    expectSameAsOnHost(samples = samples * 3 / 2 + 16, route);
    const bool copied = route.backend == Backend::kCuda && !feed.status().interop;
    EXPECT_EQ(feed.status().copy_reason.empty(), !copied);
    if (window.renderer().starts_with("NVIDIA")) {
      EXPECT_EQ(feed.status().interop, route == kInterop);
    }
  }
}

TEST_F(CudaFeed, GivesItsBuffersBackAfterAFailure) {
  expectSameAsOnHost(128, kInterop);
  if (!feed.status().interop) GTEST_SKIP() << feed.status().copy_reason;
  const std::size_t before = feed.mesh().vertexCapacity();
  expectFailure(kInterop);
  EXPECT_LT(feed.mesh().vertexCapacity(), before);
  expectSameAsOnHost(64, kInterop);
  EXPECT_TRUE(feed.status().interop);
}

#if METAMARCH_HAS_CUDA
TEST_F(CudaFeed, CarriesOnAfterGpuMemoryRunsOut) {
  expectSameAsOnHost(64, kInterop);
  const bool interop = feed.status().interop;
  constexpr std::size_t kLeftFree = std::size_t{512} << 20;
  std::size_t free = 0;
  std::size_t total = 0;
  void* taken = nullptr;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  ASSERT_EQ(cudaMalloc(&taken, free - kLeftFree), cudaSuccess);
  const std::unique_ptr<void, decltype(&cudaFree)> owner(taken, cudaFree);

  // OpenGL may put oversized buffers in host memory, and leave it to CUDA to refuse them.
  feed.request(classicAt(4096), kInterop);
  EXPECT_THAT([&] { settle(); },
              testing::Throws<Error>(testing::Property(&Error::kind, Error::Kind::kTooLarge)));
  expectSameAsOnHost(128, kInterop);
  EXPECT_EQ(feed.status().interop, interop);
}
#endif

// With no context current, CUDA refuses the buffers as it does those of another maker's GPU.
TEST_F(CudaFeed, CopiesAndSaysWhyWhenInteropFails) {
  SDL_GLContext context = SDL_GL_GetCurrentContext();
  SDL_GL_MakeCurrent(window.handle(), nullptr);
  feed.request(classicAt(16), kInterop);
  feed.collect();
  SDL_GL_MakeCurrent(window.handle(), context);
  expectSameAsOnHost(64, kInterop);
  EXPECT_FALSE(feed.status().interop);
  EXPECT_THAT(feed.status().copy_reason, testing::HasSubstr("cudaGraphicsGLRegisterBuffer"));
}

/// Meshing from an address that is not mapped breaks the CUDA context for good, as a reset does.
void loseTheGpu() {
  const Volume nowhere{
      .data = reinterpret_cast<const void*>(0x1000),  // NOLINT(performance-no-int-to-ptr)
      .dims = {8, 8, 8},
      .memory = Memory::kDevice};
  Mesh mesh;
  EXPECT_THROW(Mesher({.backend = Backend::kCuda}).mesh(nowhere, {.level = 0}, mesh), Error);
}

// Without a GPU, it is lost from the start. It must be the last test here to use CUDA.
TEST(LostGpu, TheWindowGoesOnWithTheCpu) {
  App app(Document::open("classic", {.samples = 32}), {.size = glm::ivec2(640, 480),
                                                       .quality = Quality::kFast,
                                                       .route = kInterop,
                                                       .unattended = true});
  if (backendStatus(Backend::kCuda).available) {
    app.timedFrame();
    loseTheGpu();
  }
  app.studio().document.samples = 48;
  for (int i = 0; i < 2000 && app.feed().status().options.samples != 48; ++i) app.frame();
  EXPECT_EQ(app.feed().status().backend, Backend::kCpu);
  EXPECT_EQ(app.feed().mesh().info().grid.dims[0], 48);
  ASSERT_EQ(app.studio().messages.size(), 1);
  EXPECT_THAT(app.studio().messages[0].text, testing::HasSubstr("Carrying on with the CPU"));
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace metamarch::viewer
