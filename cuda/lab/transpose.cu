// out[x * height + y] = in[y * width + x]. Launched in blocks of
// 32 x 32, with a thread for each element. Both sides are multiples
// of 32.
__global__ void transpose(const float* in, float* out, int width,
                          int height) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  float value = in[y * width + x];
  out[x * height + y] = value;
}
