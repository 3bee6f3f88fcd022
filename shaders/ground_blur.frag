// One step of a Kawase blur.
uniform sampler2D u_ground_shadow;
uniform float u_step;

in vec2 v_uv;
out vec4 o_layers;

void main() {
  vec4 d = vec4(u_step, u_step, -u_step, -u_step);
  vec4 sum = texture(u_ground_shadow, v_uv + d.xy) + texture(u_ground_shadow, v_uv + d.xz) +
             texture(u_ground_shadow, v_uv + d.zy) + texture(u_ground_shadow, v_uv + d.zw);
  // The lower layers drop out as the steps grow.
  vec4 blurred = step(u_step, vec4(0.01, 0.025, 1.0, 1.0));
  o_layers = mix(texture(u_ground_shadow, v_uv), sum / 4.0, blurred);
}
