// The subject's depth as the key light sees it.
#include "frame.glsl"

layout(location = 0) in vec3 a_position;

void main() {
  vec4 position = u_model * vec4(a_position, 1.0);
  gl_ClipDistance[0] = dot(u_section, position);
  gl_Position = u_key_frame * position * vec4(1.0, 1.0, -1.0, 1.0);
}
