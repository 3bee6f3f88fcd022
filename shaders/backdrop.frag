// What lies behind the subject. It is all soft, so it is drawn at reduced resolution.
#include "studio.glsl"

in vec2 v_uv;
out vec4 o_color;

void main() {
  vec2 ground = groundAlong(pointAt(v_uv, 0.0), rayThrough(v_uv));
  vec2 centred = (v_uv - vec2(0.5, 0.55)) * 2.0;
  float halo = 0.42 / (1.0 + 1.6 * dot(centred, centred)) - 0.08;
  vec3 color = toSrgb(backdrop(mix(halo, 1.0, ground.x)) * (1.0 - ground.y));
  o_color = mix(vec4(0.0, 0.0, 0.0, 0.6 * ground.y), vec4(color + dither(gl_FragCoord.xy), 1.0), u_backdrop.a);
}
