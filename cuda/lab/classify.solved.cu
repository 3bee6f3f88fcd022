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

  int inside = 0;
  for (int c = 0; c < 8; ++c) {
    int cx = x + (c & 1), cy = y + (c >> 1 & 1), cz = z + (c >> 2);
    if (values[(cz * n + cy) * n + cx] >= 1) inside |= 1 << c;
  }
  cases[cell] = inside;
  counts[cell] = triangles_of_case[inside];
}
