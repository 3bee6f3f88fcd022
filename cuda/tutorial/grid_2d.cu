// Blocks and threads in two dimensions: each thread paints one pixel with its own indices.
#include <cstdint>

#include "cuda/tutorial/device.cuh"
#include "cuda/tutorial/lab.hpp"

namespace metamarch::tutorial {

// The block chooses the hue. Within it, the pixel darkens with the thread's x and with its y.
// Returns 0xRRGGBB.
__host__ __device__ static uint32_t paint(int block_x, int block_y, int thread_x, int thread_y,
                                          int threads_x, int threads_y) {
  const uint32_t hues[] = {0x7aa5ff, 0x63dc94, 0xffc15e, 0xff8585, 0xc59bff, 0x5fd9e0, 0xff9ad5};
  const uint32_t hue = hues[(block_x + 2 * block_y) % 7];
  const uint32_t light = 256 - 64 * thread_x / threads_x - 96 * thread_y / threads_y;
  return ((hue & 0xff00ff) * light >> 8 & 0xff00ff) | ((hue & 0xff00) * light >> 8 & 0xff00);
}

// The CPU walks the pixels, and must work out which block and thread each belongs to.
std::vector<uint32_t> paintOnHost(int blocks_x, int blocks_y, int threads_x, int threads_y) {
  const int width = blocks_x * threads_x, height = blocks_y * threads_y;
  std::vector<uint32_t> image(width * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      image[y * width + x] =
          paint(x / threads_x, y / threads_y, x % threads_x, y % threads_y, threads_x, threads_y);
    }
  }
  return image;
}

// A thread knows its block and its place in it, and must work out which pixel is its own.
__global__ void paintPixel(uint32_t* image, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  image[y * width + x] =
      paint(blockIdx.x, blockIdx.y, threadIdx.x, threadIdx.y, blockDim.x, blockDim.y);
}

static std::vector<uint32_t> paintOnDevice(Lab& lab, dim3 blocks, dim3 threads,
                                           const std::vector<uint32_t>& expected) {
  Result result{"A thread for each pixel", static_cast<int>(blocks.x * blocks.y),
                static_cast<int>(threads.x * threads.y), /*featured=*/true};
  std::vector<uint32_t> image(expected.size());
  lab.begin(result.name);
  load(paintPixel);

  Stopwatch watch;
  DeviceArray<uint32_t> device_image(image.size());
  result.allocate = watch.lap();

  device_image.clear();  // There is nothing to copy in: the indices are all the input.
  timeLaunch(result,
             [&] { paintPixel<<<blocks, threads>>>(device_image.data(), blocks.x * threads.x); });

  watch.lap();
  device_image.copyTo(image.data());
  result.copy_out = watch.lap();

  result.verified = image == expected;
  lab.record(result);
  return image;
}

// Returns the image, row by row: the kernel's, if it ran.
std::vector<uint32_t> grid2d(Lab& lab, int blocks_x, int blocks_y, int threads_x, int threads_y) {
  std::vector<uint32_t> image;
  lab.record(lab.onHost("Two loops",
                        [&] { image = paintOnHost(blocks_x, blocks_y, threads_x, threads_y); }));
  if (lab.hasDevice()) {
    image = paintOnDevice(lab, dim3(blocks_x, blocks_y), dim3(threads_x, threads_y), image);
  }

  const int width = blocks_x * threads_x, height = blocks_y * threads_y;
  lab.print(text("%d x %d blocks of %d x %d threads cover %d x %d pixels. The corners:", blocks_x,
                 blocks_y, threads_x, threads_y, width, height));
  for (const int y : {0, height - 1}) {
    for (const int x : {0, width - 1}) {
      lab.print(text("  pixel (%3d, %3d) is #%06x, from block (%d, %d), thread (%d, %d)", x, y,
                     image[y * width + x], x / threads_x, y / threads_y, x % threads_x,
                     y % threads_y));
    }
  }
  return image;
}

}  // namespace metamarch::tutorial
