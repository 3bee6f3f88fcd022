// offsets[i] = the sum of the counts before i, within its block.
// block_totals[b] = the sum of all of block b's counts. Launched in
// blocks of 256, with a thread for each count. The last is not full.
__global__ void scan(const int* counts, int* offsets, int* block_totals,
                     int n) {
  __shared__ int sums[256];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  int count = i < n ? counts[i] : 0;
  sums[t] = count;
  __syncthreads();

  for (int back = 1; back < 256; back *= 2) {
    int earlier = t >= back ? sums[t - back] : 0;
    __syncthreads();  // All have read, so now all may write.
    sums[t] += earlier;
    __syncthreads();
  }

  if (i < n) offsets[i] = sums[t] - count;
  if (t == 255) block_totals[blockIdx.x] = sums[t];
}
