// The grid and the reference picture. Each is a plane, met by the pixel's ray and drawn over the
// finished subject, which hides or dims what lies behind it.
#include "frame.glsl"

uniform sampler2D u_depth;
uniform sampler2D u_picture;
uniform mat4 u_grid;       // Studio to the grid's steps. Its plane is z = 0.
uniform vec3 u_grid_middle;  // What the camera looks at, in steps, and how far the grid reaches.
uniform vec3 u_axis_colors[2];
uniform float u_grid_through;  // How much of the grid shows through the subject.
uniform mat4 u_reference;      // Studio to the picture's texture coordinates.
uniform float u_opacity;

in vec2 v_uv;
out vec4 o_color;  // Premultiplied.

// Where the ray meets a frame's plane z = 0, and how much of that point can be seen.
vec3 meet(mat4 frame, float through) {
  vec3 from = (frame * vec4(pointAt(v_uv, 0.0), 1.0)).xyz;
  vec3 way = mat3(frame) * rayThrough(v_uv);
  if (abs(way.z) < 1e-6 * length(way)) return vec3(0.0);
  float depth = -from.z / way.z;
  float stored = texelFetch(u_depth, ivec2(gl_FragCoord.xy), 0).r;
  bool behind = stored < 1.0 && depth > 0.999 * viewDepth(stored);
  bool ahead = depth > 0.0 || u_near == 0.0;
  return vec3(from.xy + way.xy * depth, !ahead ? 0.0 : behind ? through : 1.0);
}

// How much of a pixel a line covers. Lines that crowd together fade.
vec2 cover(vec2 apart, vec2 per_pixel) {
  return clamp(1.0 - abs(apart) / per_pixel, 0.0, 1.0);
}

float lines(vec2 at) {
  vec2 per_pixel = fwidth(at) + 1e-9;
  vec2 on = cover(fract(at + 0.5) - 0.5, per_pixel) * (1.0 - smoothstep(0.1, 0.4, per_pixel));
  return max(on.x, on.y);
}

vec4 grid() {
  vec3 at = meet(u_grid, u_grid_through);
  vec3 ink = vec3(step(luminance(u_backdrop.rgb), 0.25));
  vec4 color = vec4(ink, 1.0) * max(0.11 * lines(at.xy), 0.24 * lines(at.xy / 10.0));
  vec2 axes = 0.7 * cover(at.yx, 1.2 * fwidth(at.yx) + 1e-9);
  color = mix(color, vec4(u_axis_colors[0], 1.0), axes.x);
  color = mix(color, vec4(u_axis_colors[1], 1.0), axes.y);
  return color * at.z * (1.0 - smoothstep(0.4, 1.0, distance(at.xy, u_grid_middle.xy) / u_grid_middle.z));
}

vec4 reference() {
  vec3 at = meet(u_reference, 0.45);
  vec4 color = texture(u_picture, at.xy);
  float within = float(at.xy == clamp(at.xy, 0.0, 1.0));
  return vec4(color.rgb, 1.0) * color.a * u_opacity * at.z * within;
}

void main() {
  o_color = vec4(0.0);
#ifdef REFERENCE
  o_color = reference();
#endif
#ifdef GRID
  vec4 over = grid();
  o_color = over + o_color * (1.0 - over.a);
#endif
}
