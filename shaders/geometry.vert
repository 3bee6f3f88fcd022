#include "frame.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec3 a_color;
out vec3 v_position;
out vec3 v_normal;
out vec3 v_color;

void main() {
  v_normal = normalize(mat3(u_model) * a_normal);
  v_color = a_color;
  vec4 position = u_model * vec4(a_position, 1.0);
  v_position = position.xyz;
  gl_ClipDistance[0] = dot(u_section, position);
  gl_Position = u_camera * position;
}
