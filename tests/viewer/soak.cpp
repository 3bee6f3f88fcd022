// viewer_soak FRAMES [MOST_SAMPLES]
//
// Draws frames in the real window, switching samples, back end, material and scene at random, and
// fails if host memory, OpenGL's objects and buffers, or GPU memory grow. Buffers keep the room of
// the largest mesh so far, so every combination is drawn once before measuring begins.
#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <random>

#include "app/viewer/app.hpp"
#include "metamarch/input.hpp"

#if METAMARCH_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace metamarch::viewer {
namespace {

constexpr double kMebibyte = 1 << 20;

struct Usage {
  double host_mib = 0;
  double gl_buffer_mib = 0;
  int gl_objects = 0;
  double gpu_mib = 0;
};

Usage measure() {
  Usage usage;
  const struct mallinfo2 heap = mallinfo2();
  usage.host_mib = (heap.uordblks + heap.hblkhd) / kMebibyte;
  // Drivers hand out names counting up from 1, so leaked objects would fill this range.
  for (GLuint name = 1; name < 20000; ++name) {
    usage.gl_objects += glIsBuffer(name) + glIsTexture(name) + glIsFramebuffer(name) +
                        glIsVertexArray(name) + glIsProgram(name);
    if (!glIsBuffer(name)) continue;
    GLint64 bytes = 0;
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
    usage.gl_buffer_mib += bytes / kMebibyte;
  }
#if METAMARCH_HAS_CUDA
  std::size_t free = 0;
  std::size_t total = 0;
  if (cudaMemGetInfo(&free, &total) == cudaSuccess) usage.gpu_mib = (total - free) / kMebibyte;
#endif
  return usage;
}

class Soak {
 public:
  explicit Soak(int most_samples) : samples_{most_samples / 4, most_samples / 2, most_samples} {
    if (!backendStatus(Backend::kCuda).available) return;
    routes_.push_back({.backend = Backend::kCuda, .force_copy = true});
    routes_.push_back({.backend = Backend::kCuda});
  }

  /// Ends in the same state each time, so that what is measured afterwards can be compared.
  void drawEverything() {
    for (const MeshRoute& route : routes_) {
      for (const std::string& scene : scenes_)
        draw(scene, samples_.back(), route, Material::kGlossy);
    }
    for (std::size_t material = 0; material < kMaterialNames.size(); ++material) {
      draw(scenes_[0], samples_[0], routes_.back(), static_cast<Material>(material));
    }
  }

  /// Opening a scene takes longer than drawing it, so one stays for a few frames.
  void drawAtRandom() {
    const bool stay = random_() % 4 != 0 && app_.studio().documents_opened > 0;
    draw(stay ? app_.studio().document.title() : any(scenes_), any(samples_), any(routes_),
         static_cast<Material>(random_() % kMaterialNames.size()));
  }

 private:
  template <typename Value>
  const Value& any(const std::vector<Value>& values) {
    return values[random_() % values.size()];
  }

  void draw(const std::string& scene, int samples, const MeshRoute& route, Material material) {
    Studio& studio = app_.studio();
    if (scene != studio.document.title()) studio.replace(Document::open(scene));
    studio.document.samples = samples;
    studio.document.content.look.material = material;
    studio.route = route;
    app_.timedFrame();
    const MeshStatus& status = app_.feed().status();
    if (status.backend != route.backend || app_.feed().mesh().info().triangles == 0 ||
        glGetError() != GL_NO_ERROR) {
      throw std::runtime_error(scene + " was not drawn as asked");
    }
  }

  std::mt19937 random_{1};
  std::vector<std::string> scenes_ = builtinSceneNames();
  std::vector<int> samples_;
  std::vector<MeshRoute> routes_{{}};
  App app_{Document::blank(),
           {.size = {{800, 500}}, .quality = {}, .route = {}, .unattended = true}};
};

bool soak(int frames, int most_samples) {
  Soak soak(most_samples);
  const auto round = [&](const char* name, int count) {
    for (int frame = 0; frame < count; ++frame) soak.drawAtRandom();
    soak.drawEverything();
    const Usage usage = measure();
    std::printf("%s: host %.1f MiB, %d GL objects, GL buffers %.1f MiB, GPU %.0f MiB\n", name,
                usage.host_mib, usage.gl_objects, usage.gl_buffer_mib, usage.gpu_mib);
    return usage;
  };
  const Usage before = round("warm", frames / 10);
  const Usage after = round("after", frames);
  // The margins are for drivers' own pools, and are far below what a leaked mesh a frame would
  // take.
  return after.host_mib < before.host_mib + 8 && after.gl_objects <= before.gl_objects &&
         after.gl_buffer_mib < before.gl_buffer_mib + 1 && after.gpu_mib < before.gpu_mib + 8;
}

}  // namespace
}  // namespace metamarch::viewer

int main(int argc, char** argv) try {
  const int frames = argc > 1 ? std::atoi(argv[1]) : 10000;
  const int most_samples = argc > 2 ? std::atoi(argv[2]) : 256;
  return metamarch::viewer::soak(frames, most_samples) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
