// y[i] = a * x[i] + y[i], for every i below n.
// Launched with far fewer threads than there are elements.
__global__ void saxpy(float a, const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride) y[i] = a * x[i] + y[i];
}
