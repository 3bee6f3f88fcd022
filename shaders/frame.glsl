// What every pass knows about the picture. It mirrors FrameUniforms in app/viewer/render/shot.hpp.
//
// Shading is done in studio space: the subject fits in the unit sphere, y is up, and the camera
// stands on the side of +z. So the lights never move, and the subject turns among them.
layout(std140) uniform Frame {
  mat4 u_model;     // Mesh to studio.
  mat4 u_camera;    // Studio to clip.
  mat4 u_origins;   // (x, y, 1, 0) in normalised device coordinates, to where its ray starts.
  mat4 u_rays;      // The same, to a ray of unit depth.
  mat4 u_key_frame; // Studio to the key light's frame, whose z points at the light.
  vec4 u_backdrop;  // Linear light, and 0 for a transparent picture.
  vec4 u_section;   // A plane. What lies on its negative side is cut away.
  float u_near;        // 0 for an orthographic view.
  float u_floor;       // The height of the ground.
  float u_ground;      // 1 if there is a ground.
  float u_seed;        // From 0 to 1, different in each pass over one picture.
  float u_wire;        // The opacity of the wireframe.
  float u_crease;      // The side of a cell, if the mesh has sharp edges.
};

const float kPi = 3.14159265;
const float kGroundReach = 2.0;  // Half the side of the ground that can be in shadow.
const float kOrthographicDepth = 16.0;

vec3 keyDirection() { return transpose(mat3(u_key_frame))[2]; }

vec3 rayThrough(vec2 uv) { return (u_rays * vec4(uv * 2.0 - 1.0, 1.0, 0.0)).xyz; }

vec3 pointAt(vec2 uv, float depth) {
  return (u_origins * vec4(uv * 2.0 - 1.0, 1.0, 0.0)).xyz + rayThrough(uv) * depth;
}

// Distance along the view axis, from the depth buffer. In perspective its far plane is at infinity.
float viewDepth(float stored) {
  return u_near > 0.0 ? u_near / max(1.0 - stored, 1e-7) : stored * kOrthographicDepth;
}

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Noise of less than one step of an 8-bit channel, against banding.
float dither(vec2 pixel) {
  return (fract(dot(pixel, vec2(0.7548777, 0.5698403)) + u_seed) - 0.5) / 255.0;
}

vec3 toLinear(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 toSrgb(vec3 c) {
  return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}
