// Reverses each run of 256 elements, in place.
// Launched with a block of 256 threads for each run.
__global__ void reverse(float* data) {
  float* run = data + blockIdx.x * 256;
  int t = threadIdx.x;
  run[t] = run[255 - t];
}
