// c[i] = a[i] + b[i], for every i below n.
// Launched with 4 blocks of 256 threads, and n = 1000.
__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
