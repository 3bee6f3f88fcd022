// How much of the ambient light and of the key light reaches each point, at reduced resolution.
// The 16 pixels of a 4 x 4 tile take different samples, which occlusion_blur.frag pools.
#include "frame.glsl"

uniform sampler2D u_depth;
uniform sampler2D u_normal;
uniform sampler2D u_key_shadow;

in vec2 v_uv;
out vec4 o_occlusion;  // Ambient, key and view depth.

// The i-th of TAPS points that spiral out over the unit disc.
vec2 spiral(int i, vec2 noise) {
  float angle = 2.39996 * float(i) + 2.0 * kPi * noise.x;
  return vec2(cos(angle), sin(angle)) * sqrt((float(i) + noise.y) / float(TAPS));
}

float ambientVisibility(vec2 uv, vec3 p, vec3 n, float depth, vec2 noise) {
  float reach = min(0.4, 0.15 * depth);
  vec2 on_screen = 0.5 * reach / vec2(length(u_origins[0].xyz + u_rays[0].xyz * depth),
                                      length(u_origins[1].xyz + u_rays[1].xyz * depth));
  float blocked = 0.0;
  for (int i = 0; i < TAPS; ++i) {
    vec2 offset = spiral(i, noise);
    vec2 at = uv + on_screen * offset * length(offset);
    vec3 to = pointAt(at, viewDepth(textureLod(u_depth, at, 0.0).r)) - p;
    float apart = length(to);
    float rise = (dot(to, n) - 0.002 * depth) / max(apart, 1e-6);
    blocked += max(rise, 0.0) * (1.0 - smoothstep(reach, 2.0 * reach, apart));
  }
  return exp(-3.2 * blocked / float(TAPS));
}

float keyVisibility(vec3 p, vec3 n, vec2 noise) {
  const float kPenumbra = 0.075;
  p = mat3(u_key_frame) * p;
  n = mat3(u_key_frame) * n;
  float blocked = 0.0;
  for (int i = 0; i < TAPS; ++i) {
    vec2 at = p.xy + kPenumbra * spiral(i, noise);
    vec3 to = vec3(at, 1.0 - 2.0 * textureLod(u_key_shadow, at * 0.5 + 0.5, 0.0).r) - p;
    // Only what stands above the tangent plane can cast a shadow, so a surface never blocks itself.
    blocked += smoothstep(0.004, 0.03, min(dot(to, n), to.z));
  }
  return 1.0 - blocked / float(TAPS);
}

void main() {
  vec2 size = vec2(textureSize(u_depth, 0));
  vec2 uv = (floor(v_uv * size - 0.25) + 0.5) / size;
  float stored = texture(u_depth, uv).r;
  if (stored == 1.0) discard;
  float depth = viewDepth(stored);
  vec3 p = pointAt(uv, depth);
  vec3 n = normalize(texture(u_normal, uv).xyz);
  ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
  float rank = float(cell.x * 4 + cell.y);
  vec2 noise = fract(vec2(rank * 7.0 + 0.5, rank * 5.0 + 0.5) / 16.0 + u_seed * vec2(1.0, 7.0));
  o_occlusion = vec4(ambientVisibility(uv, p, n, depth, noise), keyVisibility(p, n, noise), depth, 0.0);
}
