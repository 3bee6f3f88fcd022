// Has a mesher write straight into new arrays of the caller's own library.
#pragma once

#include <algorithm>

#include "base/host_memory.hpp"
#include "metamarch/mesher.hpp"
#include "python/core/words.hpp"

namespace metamarch::python {

struct MeshSize {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
};

/// It is made and destroyed with the GIL, and `reserve` takes that for itself.
class ArrayOutput final : public MeshOutput {
 public:
  /// `kind` is a Kind of python/metamarch/_kinds.py.
  ArrayOutput(nb::handle kind, Memory memory) : kind_(kind), memory_(memory) {}

  /// On the GPU, room that is there before the mesh is counted saves a wait and a launch. So a
  /// mesher first gets a little more than `likely`.
  void expect(const Source& source, const MeshOptions& options, MeshSize likely) {
    if (const auto* particles = std::get_if<Particles>(&source))
      attributes_ = particles->attributes;
    normals_ = options.normals;
    edges_ = options.edges;
    spare_ = {likely.vertices + likely.vertices / 16, likely.triangles + likely.triangles / 16};
  }

  Memory memory() const override { return memory_; }

  MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) override {
    if (vertices == 0 && triangles == 0) {
      vertices = spare_.vertices;
      triangles = spare_.triangles;
    }
    if (memory_ == Memory::kHost) {
      std::size_t floats = 3 + (normals_ ? 3 : 0) + (edges_ ? 3 : 0) + (colored ? 1 : 0);
      for (const ParticleAttribute& attribute : attributes_) floats += attribute.components;
      requireHostMemory(vertices * floats * sizeof(float) + triangles * sizeof(Triangle),
                        "the mesh");
    }
    const nb::gil_scoped_acquire gil;
    arrays_.clear();
    const nb::object empty = kind_.attr("empty");
    const auto add = [&]<class Item>(Item*& to, const char* key, std::size_t rows, int columns,
                                     const char* type) {
      const nb::tuple shape = columns == 1 ? nb::make_tuple(rows) : nb::make_tuple(rows, columns);
      const nb::object made = empty(shape, type);
      arrays_.push_back({key, made[0]});
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      to = reinterpret_cast<Item*>(nb::cast<std::uintptr_t>(made[1]));
    };
    MeshBuffers buffers{.vertex_capacity = vertices, .triangle_capacity = triangles};
    add(buffers.triangles, "faces", triangles, 3, "int32");
    add(buffers.positions, "vertices", vertices, 3, "float32");
    if (normals_) add(buffers.normals, "normals", vertices, 3, "float32");
    if (colored) add(buffers.colors, "colors", vertices, 4, "uint8");
    if (edges_) add(buffers.edges, "edges", vertices, sizeof(GridEdge) / 2, "int16");
    attribute_arrays_.resize(attributes_.size());
    for (std::size_t i = 0; i < attributes_.size(); ++i)
      add(attribute_arrays_[i], nullptr, vertices, attributes_[i].components, "float32");
    buffers.attributes = attribute_arrays_;
    return buffers;
  }

  /// The arrays, cut to the size of the mesh.
  nb::dict toRecord(const MeshInfo& info) {
    if (arrays_.empty()) reserve(info.vertices, info.triangles, info.colored);
    const nb::object finish = kind_.attr("finish");
    nb::dict record;
    nb::dict attributes;
    std::size_t attribute = 0;
    for (const auto& [key, array] : arrays_) {
      const nb::object cut =
          finish(array, array.is(arrays_[0].array) ? info.triangles : info.vertices);
      if (key != nullptr) {
        record[key] = cut;
      } else {
        attributes[toText(attributes_[attribute++].name)] = cut;
      }
    }
    record["attributes"] = attributes;
    return record;
  }

 private:
  struct Named {
    const char* key;  ///< Null for an attribute.
    nb::object array;
  };

  nb::handle kind_;
  Memory memory_;
  std::vector<ParticleAttribute> attributes_;
  bool normals_ = false;
  bool edges_ = false;
  MeshSize spare_;
  std::vector<Named> arrays_;  ///< The triangles first.
  std::vector<float*> attribute_arrays_;
};

}  // namespace metamarch::python
