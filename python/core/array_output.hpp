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
    made_ = {};  // Before more is taken.
    keys_.clear();
    nb::list layouts;
    const auto add = [&](const char* key, std::size_t rows, std::size_t columns, const char* type) {
      keys_.push_back(key);
      layouts.append(nb::make_tuple(
          columns == 1 ? nb::make_tuple(rows) : nb::make_tuple(rows, columns), type));
    };
    add("faces", triangles, 3, "int32");
    add("vertices", vertices, 3, "float32");
    if (normals_) add("normals", vertices, 3, "float32");
    if (colored) add("colors", vertices, 4, "uint8");
    if (edges_) add("edges", vertices, sizeof(GridEdge) / sizeof(std::int16_t), "int16");
    for (const ParticleAttribute& attribute : attributes_)
      add(nullptr, vertices, attribute.components, "float32");
    made_ = kind_.attr("allocate")(layouts);

    std::size_t taken = 0;
    const auto take = [&]<class Item>(Item*& address) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      address = reinterpret_cast<Item*>(nb::cast<std::uintptr_t>(made_[taken++][1]));
    };
    MeshBuffers buffers{.vertex_capacity = vertices, .triangle_capacity = triangles};
    take(buffers.triangles);
    take(buffers.positions);
    if (normals_) take(buffers.normals);
    if (colored) take(buffers.colors);
    if (edges_) take(buffers.edges);
    attribute_arrays_.resize(attributes_.size());
    std::ranges::for_each(attribute_arrays_, take);
    buffers.attributes = attribute_arrays_;
    return buffers;
  }

  /// The arrays, cut to the size of the mesh.
  nb::dict toRecord(const MeshInfo& info) const {
    const nb::object finish = kind_.attr("finish");
    nb::dict record;
    nb::dict attributes;
    auto attribute = attributes_.begin();
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const nb::object array = finish(made_[i][0], i == 0 ? info.triangles : info.vertices);
      if (keys_[i] != nullptr) {
        record[keys_[i]] = array;
      } else {
        attributes[toText(attribute++->name)] = array;
      }
    }
    record["attributes"] = attributes;
    return record;
  }

 private:
  nb::handle kind_;
  Memory memory_;
  std::vector<ParticleAttribute> attributes_;
  bool normals_ = false;
  bool edges_ = false;
  MeshSize spare_;
  nb::object made_;  ///< A list of arrays and their addresses, with the triangles first.
  std::vector<const char*> keys_;  ///< Theirs in a record, or null for an attribute.
  std::vector<float*> attribute_arrays_;
};

}  // namespace metamarch::python
