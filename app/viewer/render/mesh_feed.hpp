// Keeps a GpuMesh up with the latest job, by the fastest way that works.
//
// With interop, CUDA writes the OpenGL buffers during collect. Otherwise, and for a job that would
// freeze the window, another thread meshes into host memory, and the last mesh stays on show until
// collect finds the next one ready to upload.
#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <optional>

#include "app/viewer/model/mesh_job.hpp"
#include "app/viewer/render/interop.hpp"

namespace metamarch::viewer {

/// How the mesh on show was made.
struct MeshStatus {
  MeshOptions options;
  Backend backend = Backend::kCpu;
  bool interop = false;
  std::string copy_reason;  ///< Why CUDA's mesh went through the host, if it did.
  double mesh_ms = 0;       ///< Until it was in OpenGL's buffers.
  int meshes = 0;           ///< How many there have been.
};

class MeshFeed {
 public:
  /// `on_ready` is called from the other thread, when there is something to collect or, in a long
  /// job, progress to show.
  explicit MeshFeed(std::function<void()> on_ready = [] {}) : on_ready_(std::move(on_ready)) {}
  ~MeshFeed() { stale_ = true; }

  /// Replaces any job that has not begun, and cancels one that has if the grid's detail, the
  /// method, the use of labels or the route is now another. Unless `again` is set, the last job is
  /// not repeated.
  void request(const MeshJob& job, const MeshRoute& route, bool again = false);

  /// Takes up a finished mesh and starts the next job. Returns whether mesh() has changed. Throws
  /// what the mesher threw, and stays usable.
  bool collect(std::chrono::milliseconds patience = {});

  /// Empties the mesh, and drops the one that is being made.
  void clear();

  bool busy() const { return waiting_ || work_.valid(); }
  /// Whether collect has something to do at once.
  bool ready() const { return work_.valid() ? done_.load() : waiting_; }
  /// How far a long job has got.
  std::optional<double> progress() const {
    return work_.valid() && share_ >= 0 ? std::optional(share_.load()) : std::nullopt;
  }
  const GpuMesh& mesh() const { return mesh_; }
  const MeshStatus& status() const { return status_; }

 private:
  struct HostResult {
    MeshInfo info;
    MeshStatus status;
  };

  bool meshWithInterop();
  HostResult meshOnHost(const MeshJob& job, const MeshRoute& route, const std::string& copy_reason);
  void startOnHost();
  bool finishOnHost();

  std::function<void()> on_ready_;
  GpuMesh mesh_;
  MeshStatus status_;
  MeshJob job_;
  MeshRoute route_;
  bool waiting_ = false;
  bool slow_ = false;  ///< Whether the last job was too slow for the interface to wait for.
  std::unique_ptr<InteropMesher> interop_;
  std::string interop_failure_;

  // These belong to the other thread while it runs. `work_` is last, so that it is joined first.
  ResidentSource resident_;
  std::optional<Mesher> host_mesher_;
  Mesh host_mesh_;
  std::atomic<bool> done_ = false;
  std::atomic<bool> stale_ = false;
  std::atomic<double> share_ = -1;
  std::future<HostResult> work_;
};

}  // namespace metamarch::viewer
