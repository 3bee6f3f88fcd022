// sums[w] = the sum of the 32 elements from 32 * w on. Launched in
// blocks of 128, with a thread for each element and some to spare.
__global__ void warpSums(const float* in, float* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? in[i] : 0;

  for (int by = 16; by > 0; by /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, by);
  }

  if (i % 32 == 0 && i < n) sums[i / 32] = sum;
}
