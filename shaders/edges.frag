// Smooths the edges of a picture that has had a single pass, after Lottes's FXAA.
#include "frame.glsl"

uniform sampler2D u_picture;

in vec2 v_uv;
out vec4 o_color;

void main() {
  vec2 pixel = 1.0 / vec2(textureSize(u_picture, 0));
  float a = luminance(textureLod(u_picture, v_uv + pixel * vec2(-0.5, -0.5), 0.0).rgb);
  float b = luminance(textureLod(u_picture, v_uv + pixel * vec2(0.5, -0.5), 0.0).rgb);
  float c = luminance(textureLod(u_picture, v_uv + pixel * vec2(-0.5, 0.5), 0.0).rgb);
  float d = luminance(textureLod(u_picture, v_uv + pixel * vec2(0.5, 0.5), 0.0).rgb);
  vec2 along = vec2(c + d - a - b, a + c - b - d);
  along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.03), -4.0, 4.0) * pixel * 0.25;
  o_color = 0.5 * (textureLod(u_picture, v_uv - along, 0.0) + textureLod(u_picture, v_uv + along, 0.0));
}
