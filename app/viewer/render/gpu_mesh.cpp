#include "app/viewer/render/gpu_mesh.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "app/viewer/model/maths.hpp"

namespace metamarch::viewer {
namespace {

constexpr std::size_t kSmallest = 4096;  ///< Vertices or triangles.

/// Enough that a moving surface seldom outgrows its buffers.
std::size_t withSpare(std::size_t count) {
  return std::max(count + count / 4, kSmallest);
}

template <typename T>
void fill(GLuint buffer, const std::vector<T>& values) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferSubData(GL_ARRAY_BUFFER, 0, std::span(values).size_bytes(), values.data());
}

}  // namespace

GpuMesh::GpuMesh() {
  resize(0, 0);
  glBindVertexArray(layout_);
  for (Array array : {kPositions, kNormals}) {
    glBindBuffer(GL_ARRAY_BUFFER, buffers_[array]);
    glVertexAttribPointer(array, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(array);
  }
  glBindBuffer(GL_ARRAY_BUFFER, buffers_[kColors]);
  glVertexAttribPointer(kColors, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_[kTriangles]);
  glBindVertexArray(0);
}

bool GpuMesh::fits(std::size_t vertices, std::size_t triangles) const {
  return vertices <= vertex_capacity_ && triangles <= triangle_capacity_;
}

void GpuMesh::resize(std::size_t vertices, std::size_t triangles) {
  info_ = {};
  vertex_capacity_ = triangle_capacity_ = 0;
  vertices = withSpare(vertices);
  triangles = withSpare(triangles);
  const std::array bytes{vertices * sizeof(Vec3f), vertices * sizeof(Vec3f),
                         vertices * sizeof(Color), triangles * sizeof(Triangle)};
  for (int array = 0; array < kArrayCount; ++array) {
    glBindBuffer(GL_ARRAY_BUFFER, buffers_[array]);
    glBufferData(GL_ARRAY_BUFFER, bytes[array], nullptr, GL_DYNAMIC_DRAW);
    gl::checkMemory("the mesh");
  }
  vertex_capacity_ = vertices;
  triangle_capacity_ = triangles;
}

void GpuMesh::upload(const Mesh& mesh, const MeshInfo& info) {
  if (!fits(info.vertices, info.triangles)) resize(info.vertices, info.triangles);
  fill(buffers_[kPositions], mesh.positions);
  fill(buffers_[kNormals], mesh.normals);
  fill(buffers_[kColors], mesh.colors);
  fill(buffers_[kTriangles], mesh.triangles);
  info_ = info;
}

std::optional<Box> GpuMesh::measure() const {
  if (info_.vertices == 0) return std::nullopt;
  Box box = kNoBox;
  std::vector<Vec3f> batch;
  glBindBuffer(GL_ARRAY_BUFFER, buffers_[kPositions]);
  for (std::size_t first = 0; first < info_.vertices; first += batch.size()) {
    batch.resize(std::min<std::size_t>(info_.vertices - first, 1 << 20));
    glGetBufferSubData(GL_ARRAY_BUFFER, first * sizeof(Vec3f), std::span(batch).size_bytes(),
                       batch.data());
    for (const Vec3f& p : batch) include(box, toGlm(info_.origin) + glm::dvec3(p[0], p[1], p[2]));
  }
  return box;
}

void GpuMesh::draw(Color color) const {
  glBindVertexArray(layout_);
  if (info_.colored) {
    glEnableVertexAttribArray(kColors);
  } else {
    glDisableVertexAttribArray(kColors);
    glVertexAttrib4Nub(kColors, color.r, color.g, color.b, color.a);
  }
  // One call takes a 32-bit count of indices.
  constexpr std::size_t kBatch = std::size_t{1} << 28;
  for (std::size_t first = 0; first < info_.triangles; first += kBatch) {
    glDrawElements(GL_TRIANGLES, 3 * std::min(kBatch, info_.triangles - first), GL_UNSIGNED_INT,
                   gl::offset(first * sizeof(Triangle)));
  }
  glBindVertexArray(0);
}

}  // namespace metamarch::viewer
