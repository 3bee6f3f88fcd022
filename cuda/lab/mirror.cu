// Flips an image from left to right. Pixel (x, y) is element
// y * width + x. Launched with enough blocks of 16 x 16 to cover it.
__global__ void mirror(const float* in, float* out, int width,
                       int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  // Find y in the same way, keep within the image, and copy.
}
