// A source and its options, checked and reduced to what a back end needs.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/brick.hpp"
#include "core/elements.hpp"
#include "core/lattice.hpp"
#include "core/particles.hpp"
#include "core/tape.hpp"
#include "metamarch/mesher.hpp"

namespace metamarch {

/// The level, in the units of the stored samples.
struct Level {
  double value;
  /// The samples from `low` to `high` are inside. Both are exact in the samples' type.
  double low;
  double high;
  /// The same three as floats, since most GPUs convert doubles slowly.
  float field_value;
  float field_low;
  float field_high;
};

/// How close to a sample a vertex may come, in cells. It keeps vertices apart and triangles from
/// collapsing where a sample equals the level, and float32 still resolves it at index 32,768.
inline constexpr float kEdgeMargin = 1.0F / 256;

/// From sample coordinates to output coordinates.
struct Placement {
  Float3 pivot;  ///< A sample in the middle. Subtracting it first is exact, and saves precision.
  Float3 rows[3];
  Float3 offset;          ///< A point p goes to rows * (p - pivot) + offset.
  Float3 normal_rows[3];  ///< From a gradient to an outward normal of any length.
  Float3 edge_rows[3];    ///< From a step along an axis to a unit vector.
  float margin;           ///< kEdgeMargin, or more if float32 needs it.
  float outward;          ///< 1 if the gradient points out of the solid, or -1.
  bool mirrored;
};

struct VolumeSource {
  const void* data;
  SampleType type;
  Memory memory;
  Int3 strides;
};

template <class Element>
struct ElementSource {
  std::span<const Element> elements;  ///< In host memory.
  Falloff falloff;
};

/// What every stage needs, whatever the source.
struct Setting {
  Lattice lattice;
  Level level;
  Placement placement;
};

/// What a mesh has beside positions and triangles.
struct Channels {
  bool normals = true;
  bool colors = false;
  bool edges = false;
  std::span<const ParticleAttribute> attributes{};
  Memory attribute_memory = Memory::kHost;
};

/// Where the surface crosses an edge, for the stages of src/sheet to make a mesh from.
struct alignas(16) Hermite {
  Float3 normal;
  float depth;  ///< From the edge's inside end, in cells.
};

/// Where one pass over the vertices writes. An array that is null is left out.
struct VertexArrays {
  Vec3f* positions;
  Vec3f* normals;
  Color* colors;
  GridEdge* edges;
  /// An attribute is blended like a colour, in a pass of its own, with its values in the place of
  /// the elements' colours.
  float* attribute = nullptr;
  int components = 0;
  Hermite* crossings = nullptr;  ///< In place of positions and normals.

  METAMARCH_HD bool needsGradients() const { return normals != nullptr || crossings != nullptr; }

  static VertexArrays of(const MeshBuffers& out) {
    return {out.positions, out.normals, out.colors, out.edges};
  }
  static VertexArrays forAttribute(float* values, int components) {
    return {nullptr, nullptr, nullptr, nullptr, values, components};
  }

  /// What a vertex gets where no element adds to the field: Color{} in linear light, or zero.
  METAMARCH_HD float unreached() const { return attribute != nullptr ? 0 : 0.6038F; }
};

/// The edge with this id in the brick that starts at sample `first`.
METAMARCH_HD GridEdge gridEdge(Int3 first, int id, float along) {
  const Int3 start = first + edgeSample(id);
  using Index = std::int16_t;
  return {{static_cast<Index>(start.x), static_cast<Index>(start.y), static_cast<Index>(start.z)},
          static_cast<Index>(edgeAxisOf(id)),
          along};
}

/// What is done with the crossings, where that is more than plain marching cubes.
struct Finishing {
  Method method = Method::kCubes;
  int smooth = 0;
  bool skips_unknown = false;
  bool labelled = false;
  bool exact_normals = false;  ///< A field's are. Those from differences are blurred and noisy.
  bool cuts_borders = false;   ///< The colour may jump: see sheet/color_borders.hpp.
  Float3 cell{};               ///< A cell's lengths, over the least of them.
};

/// What takes a volume's samples for labels.
struct LabelSource {
  const Labels* labels;
  std::vector<const void*> layers;  ///< Each one's first sample.
  double value_scale;
  double value_offset;
};

/// How particles make their surface. For all but blobs, src/cloud finds it.
struct CloudSurface {
  ParticleSurface kind = ParticleSurface::kBlobs;
  Vec3 origin{};   ///< The particles'.
  int passes = 0;  ///< Of smoothing a fluid's density.
  double probe = 0;
  double largest_radius = 0;  ///< Of the atoms.
};

struct Job {
  Setting setting;
  std::variant<VolumeSource, ElementSource<Ball>, ElementSource<Shape>, SolidSource, ParticleSource>
      source;
  Channels channels;
  Finishing finishing{};
  std::optional<Setting> negative{};  ///< For the second part of Inside::kBoth.
  std::optional<LabelSource> labels{};
  CloudSurface cloud{};

  /// Whether the back end's own marching cubes is all that it needs.
  bool isPlain() const {
    return finishing.method == Method::kCubes && finishing.smooth == 0 &&
           !finishing.skips_unknown && !negative && !labels &&
           cloud.kind == ParticleSurface::kBlobs;
  }
};

}  // namespace metamarch
