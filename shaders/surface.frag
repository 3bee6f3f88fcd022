// Shades the subject, in linear light, with the function that MATERIAL names. Without one, it shows
// the normals.
#include "studio.glsl"
#include "occlusion.glsl"

uniform sampler2D u_depth;
uniform sampler2D u_normal;
uniform sampler2D u_color;
uniform sampler2D u_back_depth;
uniform sampler2D u_back_normal;

in vec2 v_uv;
out vec4 o_color;

struct Point {
  vec3 position;
  vec3 normal;
  vec3 view;  // From the eye.
  vec3 albedo;
  float depth;
  float facing;  // The cosine between the normal and the way to the eye.
  vec2 seen;     // How much of the room and of the key light it sees.
};

vec2 visibility(vec3 position, vec3 normal, float depth) {
  vec2 at = v_uv * vec2(textureSize(u_occlusion, 0)) - 0.5;
  vec3 sum = vec3(1e-9);
  for (int i = 0; i < 4; ++i) {
    ivec2 corner = ivec2(i & 1, i >> 1);
    vec2 share = 1.01 - abs(vec2(corner) - fract(at));
    addOcclusion(sum, ivec2(floor(at)) + corner, depth, share.x * share.y);
  }
  float near_ground = u_ground * exp(-5.0 * abs(position.y - u_floor)) * (0.5 - 0.5 * normal.y);
  return sum.xy / sum.z * vec2(1.0 - 0.85 * near_ground, 1.0);
}

// Schlick's Fresnel term, whose rise at grazing angles a rough surface loses.
vec3 fresnel(vec3 f0, float facing, float roughness) {
  return f0 + (max(vec3(1.0 - roughness), f0) - f0) * pow(1.0 - facing, 5.0);
}

vec3 reflection(Point p, float roughness) {
  return radiance(reflect(p.view, p.normal), roughness, p.seen);
}

// Light that has bounced in a crease, or under the skin, comes back in the surface's own colour.
vec3 diffuse(Point p) {
  return p.albedo * (irradiance(p.normal, p.seen) + p.albedo * (0.1 * (1.0 - p.seen.x) + 0.06 * p.seen.x));
}

vec3 glossy(Point p) {
  vec3 base = mix(diffuse(p), reflection(p, 0.48), 0.02);
  return mix(base, reflection(p, 0.1), fresnel(vec3(0.045), p.facing, 0.25));
}

vec3 clay(Point p) {
  return mix(diffuse(p), reflection(p, 0.7), fresnel(vec3(0.025), p.facing, 0.7));
}

vec3 chrome(Point p) {
  vec3 mirrored = reflect(p.view, p.normal);
  // A mirror is only as bright as the room, so for it the walls are lit up, as a photographer would.
  vec3 card = vec3(0.9, 0.95, 1.0) * mix(0.34 * mirrored.y * mirrored.y + 0.03, 0.42 - 0.3 * mirrored.y,
                                         smoothstep(-0.03, 0.03, mirrored.y + 0.12 * mirrored.x));
  vec3 light = 0.8 * reflection(p, 0.08) + 0.1 * reflection(p, 0.5) + card * p.seen.x;
  light *= 1.0 - 0.8 * groundAlong(p.position, mirrored).y;
  return fresnel(mix(p.albedo, vec3(1.0), 0.08), p.facing, 0.0) * light;
}

// Refracts at the front, and again at the nearest back face; the colour is absorbed in between.
vec3 glass(Point p) {
  const float kIndex = 1.45;
  float thickness = clamp(viewDepth(texture(u_back_depth, v_uv).r) - p.depth, 0.0, 2.0);
  vec3 inward = normalize(texture(u_back_normal, v_uv).xyz - 1e-3 * p.view);
  vec3 inner = refract(p.view, p.normal, 1.0 / kIndex);
  vec3 outer = refract(inner, inward, kIndex);
  vec3 mirrored = reflect(inner, inward);
  float trapped = outer == vec3(0.0) ? 1.0 : 0.1 + 0.9 * pow(1.0 - abs(dot(outer, inward)), 3.0);
  outer = normalize(outer + 1e-3 * inner);
  vec3 through = radiance(outer, 0.1, vec2(1.0)) + 0.3 * backdrop(0.6) + 0.1 + 0.3 * max(outer.y + 0.5 * -outer.x, 0.0);
  through *= 1.0 - 0.6 * groundAlong(p.position, outer).y;
  through = mix(through, radiance(mirrored, 0.14, vec2(0.8, 0.4)) + 0.2 * backdrop(0.5), trapped);
  vec3 tint = pow(max(p.albedo, 0.004), vec3(0.12 + 1.3 * thickness));
  return mix(through * tint + 0.07 * diffuse(p), reflection(p, 0.05), fresnel(vec3(0.05), p.facing, 0.0));
}

vec3 toon(Point p) {
  float light = dot(p.normal, keyDirection()) * smoothstep(0.3, 0.6, p.seen.y);
  vec3 color = p.albedo * mix(vec3(0.3, 0.3, 0.46), vec3(0.68), smoothstep(0.08, 0.1, light));
  color += p.albedo * 0.27 * smoothstep(0.6, 0.62, light);
  color += 0.7 * smoothstep(0.962, 0.968, dot(reflect(p.view, p.normal), keyDirection())) * step(0.1, light);
  vec2 size = vec2(textureSize(u_depth, 0));
  vec2 pen = max(round(min(size.x, size.y) / 320.0), 1.0) / size;
  float gap = 0.0;
  for (int i = 0; i < 4; ++i) {
    vec2 d = pen * vec2(cos(kPi / 4.0 * float(i)), sin(kPi / 4.0 * float(i)));
    float around = viewDepth(texture(u_depth, v_uv + d).r) + viewDepth(texture(u_depth, v_uv - d).r);
    gap = max(gap, around / p.depth - 2.0);
  }
  return mix(color, 0.03 * p.albedo, smoothstep(0.006, 0.012, gap));
}

// Keeps colours as they were picked up to a knee, then rolls off towards white.
vec3 toneMap(vec3 color) {
  const float kKnee = 0.7;
  float peak = max(max(color.r, color.g), max(color.b, kKnee));
  float rolled = 1.0 - (1.0 - kKnee) * (1.0 - kKnee) / (peak + 1.0 - 2.0 * kKnee);
  return mix(vec3(rolled), color * rolled / peak, 1.0 / (1.0 + 0.35 * (peak - rolled)));
}

// A section's cut face is flat and hatched, as in a drawing.
vec3 cutFace() {
  float period = max(round(float(textureSize(u_depth, 0).y) / 90.0), 6.0);
  float stripe = step(mod(gl_FragCoord.x - gl_FragCoord.y, period), 0.15 * period);
  return mix(vec3(0.96, 0.62, 0.4), vec3(0.66, 0.34, 0.2), stripe);
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  vec4 paint = texelFetch(u_color, texel, 0);
  Point p;
  p.depth = viewDepth(texelFetch(u_depth, texel, 0).r);
  p.position = pointAt(v_uv, p.depth);
  p.view = normalize(rayThrough(v_uv));
  p.normal = normalize(texelFetch(u_normal, texel, 0).xyz - 1e-4 * p.view);
  p.albedo = toLinear(paint.rgb);
  p.facing = clamp(-dot(p.normal, p.view), 0.0, 1.0);
  p.seen = visibility(p.position, p.normal, p.depth);
#ifdef MATERIAL
  vec3 color = toSrgb(toneMap(max(MATERIAL(p), 0.0)));
#else
  vec3 color = normalize(p.normal * mat3(u_model)) * 0.5 + 0.5;
#endif
  vec3 ink = mix(0.15 * color, vec3(0.75), step(luminance(paint.rgb), 0.2));
  bool is_cut = length(texelFetch(u_normal, texel, 0).xyz) > 2.0;  // See geometry.frag.
  o_color = vec4((is_cut ? cutFace() : mix(color, ink, paint.a * u_wire)) + dither(gl_FragCoord.xy), 1.0);
}
