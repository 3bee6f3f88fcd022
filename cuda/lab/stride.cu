// y[i] = a * x[i] + y[i], for every i below n.
// Launched with far fewer threads than there are elements.
__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
