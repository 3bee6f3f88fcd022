// counts[v] = how many of the n values are v, from 0 to 63. The counts
// start at 0. Launched in blocks of 256, with a thread for each value.
__global__ void histogram(const int* values, int* counts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) counts[values[i]] += 1;
}
