// Marching cubes and dual contouring, on the GPU or the CPU.
//
// Every mesh is sound, and so is each part of one that has parts. With either method and any
// smoothing, this holds by construction, and nothing is checked or repaired afterwards:
//  - It is closed and 2-manifold, since everything beyond the grid is outside. Caps lie within 1/64
//    of a cell of the border, or for labels half a voxel beyond it. `open` and Unknown::kSkip give
//    up only being closed.
//  - Each sample is on its own side of it. So every shell has a volume and faces the right way,
//    with triangles counter-clockwise seen from outside, and a voxel's centre is in its own part.
//  - No two triangles cross: each keeps to its own cell, or to its own edge's envelope.
//  - No two vertices share a position, no triangle has zero area, and every number is finite.
//  - A back end writes the same bytes on every run, with any number of threads.
//
// Marching cubes has exactly one vertex on each grid edge with one end inside and one outside. For
// a volume, both back ends give the same triangles in the same order. For scenes and particles they
// differ only if a sample is within rounding of the level. The dual method's may differ where two
// ways to split a quad are within rounding of each other.
//
// Simplifying (mesh_tools.hpp) keeps a mesh sound in another way, by checking each step.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metamarch/error.hpp"
#include "metamarch/mesh.hpp"
#include "metamarch/source.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to

namespace metamarch {

enum class Backend { kAuto, kCuda, kCpu };

struct BackendStatus {
  bool available = false;
  /// The device if the back end is available ("NVIDIA H100"), or else why it is not.
  std::string description;
};

/// Whether a back end works here. For kAuto, the status of the one that would be chosen.
BackendStatus backendStatus(Backend backend);

/// Which samples are inside: value >= level, or value <= level. NaN is never inside. kBoth gives
/// two parts, for value >= |level| and value <= -|level|.
enum class Inside { kAbove, kBelow, kBoth };

enum class Method {
  kCubes,  ///< Marching cubes: a vertex on each crossed edge.
  kDual,   ///< Dual contouring: a quad round each crossed edge. It keeps sharp edges.
};

/// The surface that particles stand for.
enum class ParticleSurface {
  kBlobs,  ///< Metaballs, at MeshOptions::level.
  /// A liquid, of which a particle of radius r holds (2 r)³. Particles::radii are not used.
  kFluid,
  /// The solvent-excluded surface: the particles are atoms, and a probe is rolled over them.
  kMolecular,
};

/// What a volume's NaN samples are.
enum class Unknown {
  kOutside,
  kSkip,  ///< Unknown: a cell that touches one has no surface. So is all beyond the grid.
};

/// What to call a label, and how to colour it.
struct Segment {
  Label label{};
  int layer = 0;  ///< See Volume::layers.
  std::string name{};
  std::optional<Color> color{};  ///< Without one, it gets a colour that follows from its label.
  bool operator==(const Segment&) const = default;
};

/// The colour of a segment's part.
Color colorOf(const Segment& segment);

/// Takes a volume's values for labels, and gives a Part for each, in the order of layer and label.
/// The values must be whole numbers. 0 and NaN are the background, which has no part.
struct Labels {
  std::vector<Segment> segments{};
  bool only_listed = false;  ///< Leaves out the labels that have no segment.
  bool operator==(const Labels&) const = default;
};

/// The passes of smoothing that suit a mask or labels and a fluid, and the most that may be asked
/// for.
inline constexpr int kLabelSmoothing = 60;
inline constexpr int kFluidSmoothing = 5;
inline constexpr int kMaxSmoothing = 1000;

/// The most samples on an axis of any grid.
inline constexpr int kMaxAxisSamples = 32768;

struct MeshOptions {
  /// Samples along the longest side of a scene or of particles, from 2 to 32,768. Cells are cubes.
  int samples = 128;
  /// Required for a volume without `labels`. For float32 samples it is first rounded to float32.
  /// For solids it moves the surface out by that distance, and their inside is always below it.
  std::optional<double> level{};
  Inside inside = Inside::kAbove;
  bool open = false;  ///< Leaves off the caps where the surface meets the border of the grid.
  double time = 0;    ///< Seconds into a scene's motion.
  /// For a scene or particles, the side of a cell, in place of `samples`. Samples then lie at whole
  /// multiples of it in the world, so what stands still keeps its vertices while the rest moves.
  std::optional<double> cell{};
  /// Meshes only this box of the world, in place of the source's own bounds. The grid is the least
  /// that covers it: for a volume, a part of its own.
  std::optional<Box> bounds{};
  bool normals = true;
  bool edges = false;              ///< Gives each vertex's GridEdge. Only kCubes has them.
  std::optional<Method> method{};  ///< Without one, kDual for solids and kCubes for the rest.
  /// Passes of smoothing. It keeps the volume, and no sample changes side, so no thin part is lost.
  /// A fluid has its density smoothed instead, along its surface, and each pass reaches further.
  int smooth = 0;
  Unknown unknown = Unknown::kOutside;
  std::optional<Labels> labels{};  ///< For a volume, in place of `level` and `inside`.
  /// For particles. Only blobs have a `level` and an `inside`.
  ParticleSurface surface = ParticleSurface::kBlobs;
  double probe = 1.4;  ///< The solvent's radius, for kMolecular. 0 gives the atoms' own spheres.
  bool operator==(const MeshOptions&) const = default;
};

/// Where a source is sampled.
struct Grid {
  std::array<int, 3> dims{};
  Affine transform{};  ///< From sample indices to world coordinates.
  bool operator==(const Grid&) const = default;
};

/// The least box of the world that holds all of a grid's samples.
Box boundsOf(const Grid& grid);

/// The grid that Mesher::mesh would use. Throws Error if the source or the options are invalid, or
/// if particles in device memory have no bounds.
Grid gridOf(const Source& source, const MeshOptions& options = {});

/// Milliseconds spent in each stage.
struct StageTimes {
  double field = 0;     ///< Finding the parts of the grid that the surface may cross.
  double classify = 0;  ///< Their inside bits, and their vertex and triangle counts.
  double scan = 0;      ///< Turning counts into offsets.
  double generate = 0;  ///< Writing vertices and triangles.
  double smooth = 0;
};

struct MeshInfo {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  bool colored = false;
  Vec3 origin{};  ///< As Mesh::origin.
  Grid grid{};
  StageTimes stage_ms{};           ///< Zero unless MesherOptions::time_stages is set.
  std::size_t working_bytes = 0;   ///< What the mesher holds, beside the source and the output.
  Method method = Method::kCubes;  ///< With kDual, the triangles pair up as Mesh::quads says.
  std::vector<Part> parts{};       ///< As Mesh::parts.
};

/// Arrays that a mesher may write to, and how much they hold.
struct MeshBuffers {
  Vec3f* positions = nullptr;
  Vec3f* normals = nullptr;  ///< May be null if MeshOptions::normals is off.
  Color* colors = nullptr;   ///< Room for vertex_capacity, or null to do without colours.
  Triangle* triangles = nullptr;
  std::size_t vertex_capacity = 0;
  std::size_t triangle_capacity = 0;
  GridEdge* edges = nullptr;  ///< Room for vertex_capacity, or null to do without.
  /// For each of the source's attributes in turn, room for vertex_capacity times its components.
  /// Those past the end are left out. The list is in host memory, wherever the arrays are.
  std::span<float* const> attributes{};
};

/// Lets a mesher write into memory that the caller owns, such as mapped OpenGL buffers.
class MeshOutput {
 public:
  virtual ~MeshOutput() = default;

  virtual Memory memory() const = 0;

  /// Returns buffers with at least this much room. Their contents need not be kept. If `colored`,
  /// give colours as much room as the other vertex arrays have, not just what was asked for.
  /// For device memory the mesher first asks for no room at all, and fills whatever it gets. Only
  /// if the mesh does not fit does it ask again, so keep the buffers from one mesh to the next.
  virtual MeshBuffers reserve(std::size_t vertices, std::size_t triangles, bool colored) = 0;
};

/// A copy of a source in the current GPU's memory, which its `owner` holds. Mesh it, its crops or
/// its other radii again and again, and nothing crosses the bus. A scene, which is placed anew for
/// each mesh, is returned as it is. The copy is complete when the call returns. Throws Error.
Source toDevice(const Source& source, CUstream_st* stream = nullptr);

/// A mesh that stays in the GPU's memory, which it owns and reuses from one mesh to the next.
class DeviceMesh {
 public:
  DeviceMesh();
  DeviceMesh(DeviceMesh&&) noexcept;
  DeviceMesh& operator=(DeviceMesh&&) noexcept;
  ~DeviceMesh();

  /// Of the last mesh.
  const MeshInfo& info() const;

  /// Device pointers, which last until the next mesh. Those of channels that it lacks are null.
  const MeshBuffers& arrays() const;

  Mesh toHost(CUstream_st* stream = nullptr) const;

 private:
  friend class Mesher;
  struct State;
  std::unique_ptr<State> state_;
};

struct MesherOptions {
  /// kAuto takes CUDA if it is available. To choose by the size of a job, see chooseBackend.
  Backend backend = Backend::kAuto;
  int threads = 0;                ///< Host threads, at most one a core. 0 uses every core.
  CUstream_st* stream = nullptr;  ///< The cudaStream_t for all work, on the current device.
  bool time_stages = false;       ///< Fills MeshInfo::stage_ms, for a few microseconds.
  bool operator==(const MesherOptions&) const = default;
};

/// How to run one call. None of it changes the mesh.
struct CallOptions {
  Progress progress{};
  std::optional<CUstream_st*> stream{};  ///< In place of the mesher's own.
};

/// Keeps its working memory between calls, so reuse one for speed. One thread at a time may use a
/// mesher; separate meshers are independent. A mesher stays usable after it throws.
class Mesher {
 public:
  /// Throws Error if the back end is not available.
  explicit Mesher(const MesherOptions& options = {});
  Mesher(Mesher&&) noexcept;
  Mesher& operator=(Mesher&&) noexcept;
  ~Mesher();

  /// kCuda or kCpu.
  Backend backend() const;

  /// Meshes into `mesh`, reusing its arrays. An empty surface gives an empty mesh. Throws Error,
  /// and then leaves `mesh` empty.
  MeshInfo mesh(const Source& source, const MeshOptions& options, Mesh& mesh,
                const CallOptions& call = {});

  /// Likewise, for the CUDA back end alone.
  MeshInfo mesh(const Source& source, const MeshOptions& options, DeviceMesh& mesh,
                const CallOptions& call = {});

  /// Meshes into the caller's memory. The mesh is complete when the call returns. Throws Error.
  MeshInfo mesh(const Source& source, const MeshOptions& options, MeshOutput& output,
                const CallOptions& call = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace metamarch
