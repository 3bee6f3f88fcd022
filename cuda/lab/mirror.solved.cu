// Flips an image from left to right. Pixel (x, y) is element
// y * width + x. Launched with enough blocks of 16 x 16 to cover it.
__global__ void mirror(const float* in, float* out, int width,
                       int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = in[y * width + width - 1 - x];
  }
}
