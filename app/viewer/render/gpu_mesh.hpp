// A mesh in OpenGL buffers.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "app/ui/gl.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch::viewer {

class GpuMesh {
 public:
  enum Array { kPositions, kNormals, kColors, kTriangles, kArrayCount };

  GpuMesh();

  bool fits(std::size_t vertices, std::size_t triangles) const;
  /// Makes room, with some to spare, and drops the mesh. Throws Error if there is no memory.
  void resize(std::size_t vertices, std::size_t triangles);
  void upload(const Mesh& mesh, const MeshInfo& info);
  /// Says what the buffers hold, after something else has written them.
  void describe(const MeshInfo& info) { info_ = info; }

  /// Draws with the current program. `color` stands in if the mesh has none.
  void draw(Color color = {}) const;

  /// Reads the vertices back to find their box.
  std::optional<Box> measure() const;

  const MeshInfo& info() const { return info_; }
  GLuint buffer(int array) const { return buffers_[array]; }
  std::size_t vertexCapacity() const { return vertex_capacity_; }
  std::size_t triangleCapacity() const { return triangle_capacity_; }

 private:
  gl::VertexArray layout_;
  std::array<gl::Buffer, kArrayCount> buffers_;
  std::size_t vertex_capacity_ = 0;
  std::size_t triangle_capacity_ = 0;
  MeshInfo info_;
};

}  // namespace metamarch::viewer
