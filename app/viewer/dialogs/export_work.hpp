// From the export dialog's choices to an export, or a preview of one, on another thread.
#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <string>

#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

/// The choices that mean something for this document in this format. The others are hidden, and
/// have no effect.
struct ExportOffers {
  ExportOffers(const Studio& studio, MeshFormat format);

  bool stand_up;
  bool quads;
  bool separate_parts;
  bool one_object;
};

struct ExportPlan {
  ExportPlan(const Studio& studio, MeshFormat chosen_format);
  bool operator==(const ExportPlan&) const = default;

  MeshFormat format;
  int samples;
  ExportOptions options;
  std::string units;  ///< Of the output, or empty.
};

class ExportWork final : ExportListener {
 public:
  /// With no path, it writes nothing.
  ExportWork(const Document& document, const ExportPlan& plan,
             const std::filesystem::path& path = {});
  ~ExportWork() override;

  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }
  ExportStage stage() const { return stage_; }
  double share() const { return share_; }
  /// It throws Cancelled if the cancel came in time.
  std::future<ExportResult>& result() { return result_; }

 private:
  void progress(ExportStage stage, double share) override;

  std::atomic<ExportStage> stage_ = ExportStage::kMeshing;
  std::atomic<double> share_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<ExportResult> result_;
};

}  // namespace metamarch::viewer
