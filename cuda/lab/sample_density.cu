// Goes after free play's file, and samples its function.
__global__ void sampleDensity(float* values, int n, float t) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= n || y >= n || z >= n) return;
  float cell = 2.0f / (n - 1);
  float3 p = make_float3(x * cell - 1, y * cell - 1, z * cell - 1);
  values[(z * n + y) * n + x] = density(p, t);
}
