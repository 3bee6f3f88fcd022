// Stores the surface for the later passes. Triangles are often smaller than a pixel, so shading
// them here would shade most pixels several times.
in vec3 v_normal;
in vec3 v_color;
layout(location = 0) out vec4 o_normal;
layout(location = 1) out vec4 o_color;

void main() {
  o_normal = vec4(gl_FrontFacing ? v_normal : -v_normal, 0.0);
  o_color = vec4(v_color, 1.0);  // Only the wireframe is let to write alpha.
}
