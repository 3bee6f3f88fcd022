// The subject from below, leaning away from the key light.
#include "frame.glsl"

layout(location = 0) in vec3 a_position;
out float v_height;

void main() {
  vec3 p = (u_model * vec4(a_position, 1.0)).xyz;
  gl_ClipDistance[0] = dot(u_section, vec4(p, 1.0));
  v_height = max(p.y - u_floor, 0.0);
  vec2 on_ground = p.xz - 0.45 * v_height * keyDirection().xz;
  gl_Position = vec4(on_ground / kGroundReach, v_height / 4.0, 1.0);
}
