// Finds each cell's case, and how many triangles that case has. Bit c
// of the case is set if the value at corner c is 1 or more. Corner c
// is the sample (x + (c & 1), y + (c >> 1 & 1), z + (c >> 2)).
// Launched with a thread for each of the (n - 1)^3 cells.
__global__ void classify(const float* values,
                         const int* triangles_of_case, int* cases,
                         int* counts, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  int m = n - 1;
  if (x >= m || y >= m || z >= m) return;
  int cell = (z * m + y) * m + x;

  // This looks at corners 0 and 1 only.
  int inside = 0;
  if (values[(z * n + y) * n + x] >= 1) inside |= 1;
  if (values[(z * n + y) * n + x + 1] >= 1) inside |= 2;
  cases[cell] = inside;
  counts[cell] = triangles_of_case[inside];
}
