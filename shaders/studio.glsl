// The procedural studio: a seamless backdrop, a ground and three softboxes.
#include "frame.glsl"

uniform sampler2D u_ground_shadow;

const vec3 kKeyColor = vec3(1.0, 0.96, 0.9);
const vec3 kFillColor = vec3(0.8, 0.89, 1.0);
const vec3 kFillDirection = vec3(0.9, 0.18, 0.397);
const vec3 kRimDirection = vec3(0.35, 0.55, -0.758);

// Where a ray meets the ground: how brightly it is lit there, and how dark its shadow is.
vec2 groundAlong(vec3 from, vec3 direction) {
  float height = from.y - u_floor;
  vec2 at = from.xz + direction.xz * height / max(-direction.y, 1e-4);
  vec3 layers = textureLod(u_ground_shadow, at / (2.0 * kGroundReach) + 0.5, 0.0).rgb;
  vec3 lit = 1.0 - layers * vec3(0.8, 0.6, 0.6);
  float spread = dot(at, at) / (kGroundReach * kGroundReach);
  float shadow = (1.0 - lit.x * lit.y * lit.z) * (1.0 - smoothstep(0.5, 1.0, spread));
  float pool = 1.0 / ((1.0 + 0.7 * spread) * (1.0 + 0.7 * spread));
  return vec2(pool, shadow) * u_ground * step(direction.y, 0.0) * smoothstep(-0.02, 0.0, height);
}

// The backdrop's colour where `glow`, from 0 to 1, of the lamps' spill falls on it.
vec3 backdrop(float glow) {
  vec3 base = u_backdrop.rgb;
  return mix(0.62 * base, 2.4 * base / (1.0 + 1.45 * luminance(base)), glow);
}

// A rectangular lamp, blurred by roughness with its power kept.
float softbox(vec3 direction, vec3 axis, vec2 half_size, float blur) {
  vec3 right = normalize(vec3(axis.z, 0.0, -axis.x));
  float ahead = dot(direction, axis);
  vec2 at = vec2(dot(direction, right), dot(direction, cross(axis, right))) / max(ahead, 1e-3);
  vec2 inside = smoothstep(-blur, blur, half_size - abs(at)) - smoothstep(-blur, blur, -half_size - abs(at));
  return inside.x * inside.y * step(0.0, ahead) / (1.0 + 1.2 * dot(at, at));
}

// The walls, ceiling and floor without the lamps.
vec3 room(float up, float blur) {
  float above = smoothstep(-blur, blur, up);
  vec3 below = backdrop(0.7 * -min(up, 0.0) + 0.3) * 0.8 + 0.02;
  vec3 walls = 0.3 * u_backdrop.rgb + vec3(0.9, 0.95, 1.0) * (0.035 + 0.5 * up * up);
  return mix(below, walls, above);
}

// The light arriving from a direction. `seen` is how much of the room and of the key light shows.
vec3 radiance(vec3 direction, float roughness, vec2 seen) {
  float blur = 0.025 + 2.2 * roughness * roughness;
  vec3 others = room(direction.y, blur) +
                kFillColor * 5.0 * softbox(direction, kFillDirection, vec2(0.13, 0.62), blur) +
                6.0 * softbox(direction, kRimDirection, vec2(0.7, 0.12), blur);
  return others * seen.x +
         kKeyColor * 15.0 * seen.y * softbox(direction, keyDirection(), vec2(0.36, 0.27), blur);
}

// Lambert's cosine for a lamp wide enough to reach a little round the terminator.
float wrapped(vec3 n, vec3 axis, float wrap) {
  float cosine = dot(n, axis);
  float edge = clamp(cosine + wrap, 0.0, 2.0 * wrap);
  return max(cosine, edge * edge / (4.0 * wrap));
}

// The light falling on a surface, over pi.
vec3 irradiance(vec3 n, vec2 seen) {
  vec3 ambient = mix(room(-0.7, 0.1), room(0.65, 0.1), 0.5 + 0.5 * n.y) * 0.75 + 0.035;
  vec3 others = ambient + kFillColor * 0.3 * wrapped(n, kFillDirection, 0.6) +
                0.45 * wrapped(n, kRimDirection, 0.4);
  return others * seen.x + kKeyColor * 1.02 * seen.y * wrapped(n, keyDirection(), 0.4);
}
