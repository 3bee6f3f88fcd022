// counts[v] = how many of the n values are v, from 0 to 63. The counts
// start at 0. Launched in blocks of 256, with a thread for each value.
__global__ void histogram(const int* values, int* counts, int n) {
  // Counting within the block first spares global memory most of
  // the atomics.
  __shared__ int local[64];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (t < 64) local[t] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&local[values[i]], 1);
  __syncthreads();
  if (t < 64) atomicAdd(&counts[t], local[t]);
}
