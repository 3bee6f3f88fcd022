// Reverses each run of 256 elements, in place.
// Launched with a block of 256 threads for each run.
__global__ void reverse(float* data) {
  __shared__ float copy[256];
  float* run = data + blockIdx.x * 256;
  int t = threadIdx.x;
  copy[t] = run[t];
  __syncthreads();
  run[t] = copy[255 - t];
}
