#include "app/viewer/render/renderer.hpp"

#include <array>

namespace metamarch::viewer {
namespace {

/// Each sampler has the same texture unit in every program. Unit 0 is left for making textures.
enum Unit {
  kDepth = 1,
  kNormal,
  kColor,
  kBackDepth,
  kBackNormal,
  kKeyShadow,
  kGroundShadow,
  kOcclusion,
  kPicture
};
constexpr std::array kSamplers{"u_depth",         "u_normal",      "u_color",
                               "u_back_depth",    "u_back_normal", "u_key_shadow",
                               "u_ground_shadow", "u_occlusion",   "u_picture"};
static_assert(kSamplers.size() == kPicture);

void bindTexture(Unit unit, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
}

void clear(Target& target, glm::ivec2 size) {
  target.bind(size);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

}  // namespace

const QualitySettings& settingsOf(Quality quality) {
  static constexpr std::array<QualitySettings, kQualityNames.size()> kSettings{
      {{1, 6, 5, 3, 512}, {1, 16, 10, 2, 1024}, {4, 24, 12, 2, 2048}}};
  return kSettings[static_cast<int>(quality)];
}

void Renderer::begin(const Shot& shot) {
  shot_ = shot;
  passes_ = 0;
}

void Renderer::addPasses(const GpuMesh& mesh, int count) {
  for (int i = 0; i < count; ++i) {
    const FrameUniforms uniforms = frameUniforms(shot_, mesh.info(), passes_);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms_);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
    if (passes_ == 0) drawShadows(mesh);
    drawGeometry(mesh);
    drawOcclusion();
    shade();
    drawGuides();
    passes_ == 0 ? smoothEdges() : accumulate();
    ++passes_;
  }
  if (passes_ > 1) {
    output_.bind(shot_.size);
    output_.copyFrom(average_, GL_COLOR_BUFFER_BIT);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Renderer::drawMesh(const GpuMesh& mesh) const {
  if (shot_.section != Shot().section) glEnable(GL_CLIP_DISTANCE0);
  mesh.draw(shot_.look.color);
  glDisable(GL_CLIP_DISTANCE0);
}

bool Renderer::culls() const {
  return shot_.closed && shot_.section == Shot().section;
}

GLuint Renderer::use(const char* vertex, const char* fragment, const std::string& defines) {
  const std::string key = fragment + defines;
  auto found = programs_.find(key);
  if (found == programs_.end()) {
    found = programs_.emplace(key, gl::buildProgram({vertex, fragment}, defines)).first;
    glUseProgram(found->second);
    for (int unit = kDepth; unit <= kPicture; ++unit) {
      glUniform1i(glGetUniformLocation(found->second, kSamplers[unit - kDepth]), unit);
    }
  }
  glUseProgram(found->second);
  return found->second;
}

void Renderer::fillTarget(const char* fragment, const std::string& defines) {
  use("fullscreen.vert", fragment, defines);
  glDisable(GL_CULL_FACE);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

/// A depth test, since Mesa's software renderer runs a shader to its end even after a discard.
void Renderer::fillSubject(const char* fragment, const std::string& defines) {
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GREATER);
  glDepthMask(GL_FALSE);
  fillTarget(fragment, defines);
  glDepthMask(GL_TRUE);
  glDepthFunc(GL_LESS);
  glDisable(GL_DEPTH_TEST);
}

void Renderer::drawShadows(const GpuMesh& mesh) {
  const int side = settingsOf(shot_.quality).shadow_size;
  glEnable(GL_DEPTH_TEST);
  culls() ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
  clear(key_shadow_, glm::ivec2(side));
  use("key_shadow.vert", "key_shadow.frag");
  drawMesh(mesh);

  const glm::ivec2 ground_size(side / 4);
  clear(ground_shadow_, ground_size);
  if (!shot_.look.ground) return;
  use("ground_shadow.vert", "ground_shadow.frag");
  drawMesh(mesh);
  glDisable(GL_DEPTH_TEST);
  Target* from = &ground_shadow_;
  Target* to = &ground_spare_;
  // An even number of steps, so that the result ends where it began.
  for (float step : {0.0035F, 0.007F, 0.013F, 0.021F, 0.03F, 0.042F}) {
    to->bind(ground_size);
    bindTexture(kGroundShadow, from->texture());
    glUniform1f(glGetUniformLocation(use("fullscreen.vert", "ground_blur.frag"), "u_step"), step);
    fillTarget("ground_blur.frag");
    std::swap(from, to);
  }
}

void Renderer::drawGeometry(const GpuMesh& mesh) {
  const bool capped = shot_.closed && !culls();
  use("geometry.vert", "geometry.frag",
      std::string(capped ? "#define CAPPED\n" : "") + (shot_.creased ? "#define CREASED\n" : ""));
  glEnable(GL_DEPTH_TEST);
  if (shot_.look.material == Material::kGlass) {
    clear(back_, shot_.size);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    drawMesh(mesh);
    glCullFace(GL_BACK);
  }
  clear(front_, shot_.size);
  culls() ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
  drawMesh(mesh);
  if (shot_.look.wireframe) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    glDepthMask(GL_FALSE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_POLYGON_OFFSET_LINE);
    glPolygonOffset(-1, -4);
    drawMesh(mesh);
    glDisable(GL_POLYGON_OFFSET_LINE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glDepthMask(GL_TRUE);
  }
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDisable(GL_DEPTH_TEST);
  bindTexture(kDepth, front_.texture(0));
  bindTexture(kNormal, front_.texture(1));
  bindTexture(kColor, front_.texture(2));
  bindTexture(kBackDepth, back_.texture(0));
  bindTexture(kBackNormal, back_.texture(1));
}

void Renderer::drawOcclusion() {
  const QualitySettings& quality = settingsOf(shot_.quality);
  const glm::ivec2 size = (shot_.size + quality.occlusion_divisor - 1) / quality.occlusion_divisor;
  clear(noisy_occlusion_, size);
  bindTexture(kKeyShadow, key_shadow_.texture());
  fillTarget("occlusion.frag", "#define TAPS " + std::to_string(quality.taps));
  clear(occlusion_, size);
  bindTexture(kOcclusion, noisy_occlusion_.texture());
  fillTarget("occlusion_blur.frag");
  bindTexture(kOcclusion, occlusion_.texture());
}

void Renderer::shade() {
  backdrop_.bind(occlusion_.size());
  bindTexture(kGroundShadow, ground_shadow_.texture());
  fillTarget("backdrop.frag");
  pass_.bind(shot_.size);
  bindTexture(kPicture, backdrop_.texture());
  fillTarget("copy.frag");
  pass_.copyFrom(front_, GL_DEPTH_BUFFER_BIT);
  const Material material = shot_.look.material;
  const std::string name = kMaterialNames[static_cast<int>(material)];
  fillSubject("surface.frag", material == Material::kNormals ? "" : "#define MATERIAL " + name);
}

void Renderer::drawGuides() {
  const std::string defines = guides_.definesFor(shot_);
  if (defines.empty()) return;
  guides_.setUniforms(use("fullscreen.vert", "guides.frag", defines), shot_);
  bindTexture(kPicture, guides_.texture());
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  fillTarget("guides.frag", defines);
  glDisable(GL_BLEND);
}

/// A moving picture never gets a second pass, so the average is not begun until there is one.
void Renderer::accumulate() {
  const auto add = [this](const Target& picture, float weight) {
    average_.bind(shot_.size);
    bindTexture(kPicture, picture.texture());
    if (weight < 1) glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, weight);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    fillTarget("copy.frag");
    glDisable(GL_BLEND);
  };
  if (passes_ == 1) add(output_, 1);
  add(pass_, 1.0F / (passes_ + 1));
}

void Renderer::smoothEdges() {
  output_.bind(shot_.size);
  bindTexture(kPicture, pass_.texture());
  if (shot_.quality != Quality::kFast) return fillTarget("edges.frag");
  // Smoothing only the inner side of each edge does half the good for a fraction of the work.
  output_.copyFrom(pass_, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  fillSubject("edges.frag");
}

}  // namespace metamarch::viewer
