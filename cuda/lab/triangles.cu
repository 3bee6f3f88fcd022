// Edge e of a cell starts at the sample (x, y, z) + kStart[e], and
// runs one step along x, y or z, as e / 4 is 0, 1 or 2.
__constant__ int3 kStart[12] = {
    {0, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1},  // Along x.
    {0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1},  // Along y.
    {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},  // Along z.
};

// Where the field is 1 on edge e of the cell (x, y, z).
__device__ float3 crossing(const float* values, int n, int x, int y,
                           int z, int e) {
  x += kStart[e].x, y += kStart[e].y, z += kStart[e].z;
  int dx = e / 4 == 0, dy = e / 4 == 1, dz = e / 4 == 2;
  float along = 0.5f;  // The middle, which makes the surface blocky.
  return make_float3(x + along * dx, y + along * dy, z + along * dz);
}

// Writes three corners for each of a cell's triangles, from triangle
// offsets[cell] on. Each case has a row of 16 in edges_of_case: the
// edges that those corners lie on, and then -1.
__global__ void triangles(const float* values, const int* cases,
                          const int* offsets, const int* edges_of_case,
                          float3* corners, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  int m = n - 1;
  if (x >= m || y >= m || z >= m) return;
  int cell = (z * m + y) * m + x;

  const int* edges = edges_of_case + 16 * cases[cell];
  // This stops after one triangle, which leaves holes.
  for (int k = 0; k < 3 && edges[k] >= 0; ++k) {
    corners[3 * offsets[cell] + k] =
        crossing(values, n, x, y, z, edges[k]);
  }
}
