// Draws a mesh in the studio, by deferred shading.
//
// A picture is built in passes. The first is complete in itself and serves while things move. Each
// further pass is shifted by a fraction of a pixel and averaged in, which smooths edges and
// shadows.
#pragma once

#include <map>
#include <string>

#include "app/viewer/render/gpu_mesh.hpp"
#include "app/viewer/render/guide_layer.hpp"
#include "app/viewer/render/target.hpp"

namespace metamarch::viewer {

struct QualitySettings {
  int moving_passes;
  int resting_passes;
  int taps;               ///< For the ambient occlusion, and again for the key light's shadow.
  int occlusion_divisor;  ///< Of the picture's sides. The backdrop shares it.
  int shadow_size;        ///< Texels.
};

const QualitySettings& settingsOf(Quality quality);

class Renderer {
 public:
  /// Starts a new picture. Call it whenever the shot or the mesh has changed.
  void begin(const Shot& shot);
  /// Adds passes to the picture. Throws Error if there is no memory for it.
  void addPasses(const GpuMesh& mesh, int count);

  GuideLayer& guides() { return guides_; }
  const Shot& shot() const { return shot_; }
  int passes() const { return passes_; }
  /// sRGB, with premultiplied alpha.
  const Target& picture() const { return output_; }

 private:
  void drawMesh(const GpuMesh& mesh) const;
  void drawShadows(const GpuMesh& mesh);
  void drawGeometry(const GpuMesh& mesh);
  void drawOcclusion();
  void shade();
  void drawGuides();
  /// Whether back faces can be skipped. A section shows them as its cut face.
  bool culls() const;
  void smoothEdges();
  void accumulate();

  /// Makes a program current, and builds it if this is its first use.
  GLuint use(const char* vertex, const char* fragment, const std::string& defines = {});
  void fillTarget(const char* fragment, const std::string& defines = {});
  /// Fills only where the target's depth buffer holds the subject.
  void fillSubject(const char* fragment, const std::string& defines = {});

  Shot shot_;
  int passes_ = 0;
  std::map<std::string, gl::Program> programs_;
  GuideLayer guides_;
  gl::Buffer uniforms_;
  gl::VertexArray no_vertices_;
  Target key_shadow_{{GL_DEPTH_COMPONENT24}, GL_NEAREST};
  Target ground_shadow_{{GL_RGBA16, GL_DEPTH_COMPONENT24}, GL_LINEAR};
  Target ground_spare_{{GL_RGBA16}, GL_LINEAR};
  Target front_{{GL_DEPTH_COMPONENT24, GL_RGBA16F, GL_RGBA8}, GL_NEAREST};
  Target back_{{GL_DEPTH_COMPONENT24, GL_RGBA16F}, GL_NEAREST};
  Target noisy_occlusion_{{GL_RGBA16F}, GL_NEAREST};
  Target occlusion_{{GL_RGBA16F}, GL_NEAREST};
  Target backdrop_{{GL_RGBA8}, GL_LINEAR};
  Target pass_{{GL_RGBA8, GL_DEPTH_COMPONENT24}, GL_LINEAR};
  Target average_{{GL_RGBA16}, GL_NEAREST};
  Target output_{{GL_RGBA8, GL_DEPTH_COMPONENT24}, GL_NEAREST};
};

}  // namespace metamarch::viewer
