// c[i] = a[i] + b[i], for every i below n.
// Launched with 4 blocks of 256 threads, and n = 1000.
__global__ void add(const float* a, const float* b, float* c, int n) {
  // This is the thread's place in its block, from 0 to 255.
  // Which element should it take?
  int i = threadIdx.x;
  if (blockIdx.x == 0) c[i] = a[i] + b[i];
}
