// out[x * height + y] = in[y * width + x]. Launched in blocks of
// 32 x 32, with a thread for each element. Both sides are multiples
// of 32.
__global__ void transpose(const float* in, float* out, int width,
                          int height) {
  __shared__ float tile[32][32];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  int tx = threadIdx.x, ty = threadIdx.y;

  tile[ty][tx] = in[(top + ty) * width + left + tx];
  __syncthreads();
  out[(left + ty) * height + top + tx] = tile[tx][ty];
}
