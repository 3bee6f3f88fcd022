#include "occlusion.glsl"

out vec4 o_occlusion;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  float depth = texelFetch(u_occlusion, texel, 0).z;
  if (depth == 0.0) discard;
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 16; ++i) addOcclusion(sum, texel + ivec2(i & 3, i >> 2) - 1, depth, 1.0);
  o_occlusion = vec4(sum.xy / sum.z, depth, 0.0);
}
