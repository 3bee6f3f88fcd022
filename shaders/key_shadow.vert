// The subject's depth as the key light sees it.
#include "frame.glsl"

layout(location = 0) in vec3 a_position;

void main() {
  gl_Position = u_key_frame * (u_model * vec4(a_position, 1.0)) * vec4(1.0, 1.0, -1.0, 1.0);
}
