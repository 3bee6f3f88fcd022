// out[i] = in[i] * in[i], for every i below n. Launched in blocks of
// 128 threads, with a thread for every 8 elements.
__global__ void square(const float* in, float* out, int n) {
  int first = blockIdx.x * blockDim.x * 8;  // Of this block's share.
  for (int k = 0; k < 8; ++k) {
    int i = first + k * blockDim.x + threadIdx.x;
    if (i < n) {
      float value = in[i];
      out[i] = value * value;
    }
  }
}
