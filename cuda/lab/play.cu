// Like fminf, but it rounds the corner off over a width of k.
__device__ float smoothMin(float a, float b, float k) {
  float overlap = fmaxf(k - fabsf(a - b), 0);
  return fminf(a, b) - overlap * overlap / (4 * k);
}

// The solid is wherever the density is above 0. Each part of p runs
// from -1 to 1, with y up, and t is the time in seconds.
__device__ float density(float3 p, float t) {
  float ball = 0.9f - sqrtf(p.x * p.x + p.y * p.y + p.z * p.z);

  // A gyroid, which drifts upwards.
  float x = 5 * p.x, y = 5 * p.y - t, z = 5 * p.z;
  float w = sinf(x) * cosf(y) + sinf(y) * cosf(z) + sinf(z) * cosf(x);
  float sheet = 0.07f - 0.25f * w * w;

  return smoothMin(ball, sheet, 0.12f);  // What lies in both.
}
