// Stores the surface for the later passes. Triangles are often smaller than a pixel, so shading
// them here would shade most pixels several times.
#include "frame.glsl"

in vec3 v_position;
in vec3 v_normal;
in vec3 v_color;
layout(location = 0) out vec4 o_normal;
layout(location = 1) out vec4 o_color;

// A vertex on a sharp edge has one normal for two faces, so the normal swings right round within
// each triangle beside it. Such a triangle is shaded flat.
vec3 creased(vec3 normal) {
  vec3 across = dFdx(v_position);
  vec3 up = dFdy(v_position);
  vec3 face = cross(across, up);
  // The gradient of the normal within the triangle's plane, by the dual basis of those two steps.
  mat3 slope = outerProduct(dFdx(v_normal), cross(up, face)) + outerProduct(dFdy(v_normal), cross(face, across));
  float area = dot(face, face);
  float turn = u_crease * sqrt(dot(slope[0], slope[0]) + dot(slope[1], slope[1]) + dot(slope[2], slope[2]));
  return area > 1e-30 ? mix(normal, face / sqrt(area), smoothstep(0.3, 0.5, turn / area)) : normal;
}

void main() {
  vec3 normal = gl_FrontFacing ? v_normal : -v_normal;
#ifdef CREASED
  normal = creased(normal);
#endif
#ifdef CAPPED
  // A closed mesh shows its back only through a section's cut. A long normal marks that.
  if (!gl_FrontFacing) normal = 4.0 * normalize(normal);
#endif
  o_normal = vec4(normal, 0.0);
  o_color = vec4(v_color, 1.0);  // Only the wireframe is let to write alpha.
}
