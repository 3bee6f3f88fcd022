#include "app/viewer/render/mesh_feed.hpp"

#include "app/viewer/model/background.hpp"
#include "base/stopwatch.hpp"

namespace metamarch::viewer {
namespace {

/// Past this, a job shows its progress, and moves off the interface's thread.
constexpr double kLongJobMs = 300;

struct TooSlow {};

}  // namespace

void MeshFeed::request(const MeshJob& job, const MeshRoute& route, bool again) {
  // Only a change of mind cancels. Motion or a drag changes the job all the time, and would never
  // let a slow mesh be seen.
  if (share_ >= 0 &&
      (route != route_ || job.options.samples != job_.options.samples ||
       job.options.cell != job_.options.cell || job.options.method != job_.options.method ||
       job.options.labels.has_value() != job_.options.labels.has_value())) {
    stale_ = work_.valid();
  }
  waiting_ |= again || job != job_ || route != route_;
  job_ = job;
  route_ = route;
}

bool MeshFeed::collect(std::chrono::milliseconds patience) {
  const bool uploaded = work_.valid() && (done_ || finished(work_, patience)) && finishOnHost();
  if (work_.valid() || !waiting_) return uploaded;
  waiting_ = false;
  if (meshWithInterop()) return true;
  startOnHost();
  return uploaded;
}

void MeshFeed::clear() {
  mesh_.describe({});
  stale_ = work_.valid();
}

bool MeshFeed::meshWithInterop() {
  if (route_.backend == Backend::kCuda && !route_.force_copy && interop_failure_.empty() &&
      !slow_) {
    try {
      if (!interop_) interop_ = std::make_unique<InteropMesher>(mesh_);
      const Stopwatch watch;
      interop_->mesh(resident_, job_, [&](double share) {
        if (share > 0 && share < 0.7 && watch.milliseconds() > kLongJobMs) throw TooSlow();
      });
      status_ = {job_.options, Backend::kCuda, true, {}, watch.milliseconds(), status_.meshes + 1};
      return true;
    } catch (const TooSlow&) {
      slow_ = true;
    } catch (const InteropError& error) {
      interop_failure_ = error.what();
    } catch (...) {
      // If memory ran out, even a small mesh would fail while the large buffers were kept.
      interop_.reset();
      resident_ = {};
      mesh_.resize(0, 0);
      throw;
    }
  }
  interop_.reset();  // An upload may resize the buffers, which CUDA must not be holding then.
  return false;
}

void MeshFeed::startOnHost() {
  std::string copy_reason;
  if (route_.backend == Backend::kCuda) {
    copy_reason = route_.force_copy           ? "interop is switched off"
                  : !interop_failure_.empty() ? interop_failure_
                                              : "a mesh this slow is made in the background";
  }
  done_ = stale_ = false;
  share_ = -1;
  work_ = std::async(std::launch::async, [this, job = job_, route = route_, copy_reason] {
    const auto announce = [](MeshFeed* feed) {
      feed->done_ = true;
      feed->on_ready_();
    };
    const std::unique_ptr<MeshFeed, decltype(announce)> on_leaving(this, announce);
    return meshOnHost(job, route, copy_reason);
  });
}

MeshFeed::HostResult MeshFeed::meshOnHost(const MeshJob& job, const MeshRoute& route,
                                          const std::string& copy_reason) {
  try {
    if (!host_mesher_ || host_mesher_->backend() != route.backend) {
      host_mesher_.emplace(
          MesherOptions{.backend = route.backend, .threads = route.threads, .time_stages = true});
    }
    const Stopwatch watch;
    const Progress progress = [&, shown = Stopwatch()](double share) mutable {
      if (stale_) throw Cancelled();
      if (shown.milliseconds() < kLongJobMs) return;
      shown = {};
      share_ = share;
      on_ready_();
    };
    if (route.backend != Backend::kCuda) resident_ = {};
    const MeshInfo info =
        route.backend == Backend::kCuda
            ? resident_.mesh(*host_mesher_, job, host_mesh_, progress)
            : host_mesher_->mesh(*job.shown(job.source), job.options, host_mesh_, {progress});
    return {info, {job.options, route.backend, false, copy_reason, watch.milliseconds()}};
  } catch (...) {
    // If memory ran out, the window needs it back to carry on.
    host_mesher_.reset();
    resident_ = {};
    host_mesh_ = {};
    throw;
  }
}

bool MeshFeed::finishOnHost() {
  if (stale_) {
    work_ = {};  // Its failure, too, belongs to what is no longer wanted.
    return false;
  }
  HostResult result = work_.get();
  const StageTimes& stages = result.info.stage_ms;
  slow_ =
      slow_ && stages.field + stages.classify + stages.generate + stages.smooth > kLongJobMs / 2;
  const Stopwatch watch;
  mesh_.upload(host_mesh_, result.info);
  result.status.mesh_ms += watch.milliseconds();
  result.status.meshes = status_.meshes + 1;
  status_ = result.status;
  return true;
}

}  // namespace metamarch::viewer
