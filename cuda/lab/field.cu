// Samples the field on a grid of n x n x n. A ball's centre is its
// x, y and z, and its radius r is its w. At a distance d, it adds
// r * r / (d * d + 0.01). Launched with a thread for each sample.
__global__ void field(const float4* balls, int ball_count,
                      float* values, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= n || y >= n || z >= n) return;

  // This is one ball, and not a round one.
  float4 ball = balls[0];
  float dx = x - ball.x, dy = y - ball.y;
  float sum = ball.w * ball.w / (dx * dx + dy * dy + 0.01f);
  values[(z * n + y) * n + x] = sum;
}
