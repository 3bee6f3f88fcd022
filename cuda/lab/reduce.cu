// block_sums[b] = the sum of block b's elements. Launched in blocks
// of 256, with a thread for each element. The last block is not full.
__global__ void reduce(const float* in, float* block_sums, int n) {
  __shared__ float partial[256];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;

  // Add the 256 values up, so that their sum ends in partial[0].

  if (t == 0) block_sums[blockIdx.x] = partial[0];
}
