// Two slow ways to find a root, by Newton's method.
__device__ float squareRoot(float v) {
  float x = v;
  for (int k = 0; k < 40; ++k) x = (x + v / x) / 2;
  return x;
}

__device__ float cubeRoot(float v) {
  float x = v;
  for (int k = 0; k < 40; ++k) x = (2 * x + v / (x * x)) / 3;
  return x;
}

// Even elements get their square root, and odd ones their cube root.
// Launched in blocks of 256, with exactly a thread for each element.
__global__ void roots(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 2 == 0) {
    out[i] = squareRoot(in[i]);
  } else {
    out[i] = cubeRoot(in[i]);
  }
}
