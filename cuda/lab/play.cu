// The solid is wherever the density is above 0. Each part of p runs
// from -1 to 1, with y up, and t is the time in seconds.
__device__ float density(float3 p, float t) {
  float ball = 0.85f - sqrtf(p.x * p.x + p.y * p.y + p.z * p.z);

  // A gyroid, which drifts upwards.
  float x = 7 * p.x, y = 7 * p.y - t, z = 7 * p.z;
  float wave =
      sinf(x) * cosf(y) + sinf(y) * cosf(z) + sinf(z) * cosf(x);
  float sheet = 0.05f - 0.1f * fabsf(wave);

  return fminf(ball, sheet);  // What lies in both.
}
