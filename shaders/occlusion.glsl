uniform sampler2D u_occlusion;

// Adds a texel of the occlusion to a weighted sum, unless it belongs to another part of the surface.
void addOcclusion(inout vec3 sum, ivec2 texel, float depth, float weight) {
  vec3 tap = texelFetch(u_occlusion, clamp(texel, ivec2(0), textureSize(u_occlusion, 0) - 1), 0).xyz;
  float apart = (tap.z - depth) / (0.012 * depth);
  sum += vec3(tap.xy, 1.0) * weight / (1.0 + apart * apart * apart * apart);
}
