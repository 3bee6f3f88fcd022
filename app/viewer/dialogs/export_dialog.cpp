#include <array>
#include <atomic>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/model/background.hpp"
#include "base/text.hpp"
#include "metamarch/export.hpp"

namespace metamarch::viewer {
namespace {

// In the order of MeshFormat.
constexpr std::array kFormatNames{"PLY", "STL", "OBJ", "GLB"};
constexpr std::array kExtensions{".ply", ".stl", ".obj", ".glb"};
constexpr std::array kFormatNotes{"With colours, for Blender, MeshLab and the like.",
                                  "Shape only, for 3D printing.",
                                  "Text with colours, which almost anything reads.",
                                  "With colours, for the web and game engines."};

constexpr double kDropletShare = 0.01;

/// glTF has y up, as a scene does.
bool canStandUp(const Studio& studio, MeshFormat format) {
  return studio.export_choices.resize && !studio.document.camera.z_up && format != MeshFormat::kGlb;
}

class Report final : public Dialog {
 public:
  Report(std::filesystem::path path, ExportResult result, std::string units)
      : path_(std::move(path)), result_(std::move(result)), units_(std::move(units)) {}

  std::string title() const override { return "Exported"; }

  void draw(Studio& studio) override {
    const MeshMeasures& measures = result_.measures;
    const glm::dvec3 sides = toGlm(measures.bounds.max) - toGlm(measures.bounds.min);
    const auto in = [&](const char* power) { return units_.empty() ? "" : " " + units_ + power; };
    ui::text(path_.string());
    ImGui::Separator();
    ui::readout("Triangles", showCount(result_.triangles));
    ui::readout("Size", showNumber(sides.x, 4) + " × " + showNumber(sides.y, 4) + " × " +
                            showNumber(sides.z, 4) + in(""));
    ui::readout("Area", showNumber(measures.area) + in("²"));
    ui::readout("Volume", showNumber(measures.volume) + in("³"));
    if (result_.max_error)
      ui::readout("Simplified within", showNumber(*result_.max_error, 2) + in(""));
    if (result_.dropped_parts > 0) ui::readout("Parts dropped", showCount(result_.dropped_parts));
    ui::readout("Closed", measures.closed ? "✓ Yes, watertight" : "No",
                measures.closed ? ui::color::kGood : ui::color::kWarning);
    ui::reportNumber("closed", measures.closed);
    for (const Warning& warning : result_.warnings) ui::text(warning.text, ui::color::kWarning);
    if (buttonRow({"Done"}) == 0) accept(studio);
  }

  void accept(Studio& studio) override { studio.show(nullptr); }

 private:
  std::filesystem::path path_;
  ExportResult result_;
  std::string units_;
};

class Exporting final : public Dialog, ExportListener {
 public:
  Exporting(const Studio& studio, const std::filesystem::path& path) : path_(path) {
    const ExportChoices& choices = studio.export_choices;
    const Document& document = studio.document;
    checkOutputPaths({path}, document.inputFiles());
    const ExportOptions options{
        .mesher = {.backend = studio.route.backend, .threads = studio.route.threads},
        .drop_inner = choices.fill_cavities,
        .drop_small = choices.drop_droplets ? kDropletShare : 0,
        .z_up = choices.stand_up && canStandUp(studio, meshFormatOf(path)),
        .size_mm = choices.resize ? std::optional(choices.size_mm) : std::nullopt,
        .simplify = {.share = choices.keep_percent / 100}};
    units_ = !choices.resize                          ? document.units()
             : meshFormatOf(path) == MeshFormat::kGlb ? "m"
                                                      : "mm";
    work_ =
        std::async(std::launch::async, [this, options, samples = choices.samples,
                                        animation = document.animation(), time = document.time] {
          MeshJob job = animation(time);
          job.options.samples = samples;
          return exportMesh(*job.shown(job.source), job.options, path_, options, this);
        });
  }

  ~Exporting() override {
    cancelled_ = true;
    if (work_.valid()) work_.wait();  // While this is still a whole listener.
  }

  std::string title() const override { return "Exporting"; }
  bool busy() const override { return true; }
  void cancel(Studio& /*studio*/) override { cancelled_ = true; }

  void draw(Studio& /*studio*/) override {
    if (drawProgress(cancelled_ ? "Cancelling" : stageName(stage_), share_)) cancelled_ = true;
  }

  void work(Studio& studio) override {
    if (!finished(work_, std::chrono::milliseconds(30))) return;
    try {
      studio.show(std::make_shared<Report>(path_, work_.get(), units_));
    } catch (const Cancelled&) {
      studio.show(nullptr);
    }
  }

 private:
  void progress(ExportStage stage, double share) override {
    if (cancelled_) throw Cancelled();
    stage_ = stage;
    share_ = share;
  }

  std::filesystem::path path_;
  std::string units_;
  std::atomic<ExportStage> stage_ = ExportStage::kMeshing;
  std::atomic<double> share_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<ExportResult> work_;
};

class ExportSetup final : public Dialog {
 public:
  std::string title() const override { return "Export a mesh"; }

  void draw(Studio& studio) override {
    ExportChoices& choices = studio.export_choices;
    ui::segmentedEnum("Format", kFormatNames, choices.format, {});
    ui::note(kFormatNotes[static_cast<int>(choices.format)]);
    ImGui::Spacing();
    samplesField(studio.document, choices.samples);
    ui::slider("Simplify", choices.keep_percent, {.min = 1, .max = 100, .format = "keep %.0f%%"},
               "The share of the triangles to keep. The mesh stays closed.");
    ui::checkbox("Scale for printing", choices.resize,
                 "Without this, the mesh keeps its own coordinates.");
    if (choices.resize) {
      ui::number("Size", choices.size_mm,
                 {.min = 0.1, .max = 1e6, .format = "%.1f mm", .per_pixel = 0.5},
                 "The length of the longest side.");
    }
    if (canStandUp(studio, choices.format)) {
      ui::checkbox("Stand it up in a slicer", choices.stand_up,
                   "Turns the mesh so that z is up, as on a printer. Here y is up.");
    }
    ui::checkbox("Drop small droplets", choices.drop_droplets,
                 "Leaves out loose parts under 1% of the largest one's volume.");
    ui::checkbox("Drop inner shells", choices.fill_cavities,
                 "Fills sealed cavities, which would trap resin or powder.");

    const int pressed = buttonRow({"Cancel", "Export…"});
    if (pressed == 0) studio.show(nullptr);
    if (pressed != 1) return;
    studio.show(
        fileChooser({.title = "Export to",
                     .verb = "Export",
                     .start = suggestPath(studio, kExtensions[static_cast<int>(choices.format)]),
                     .extensions = {kExtensions.begin(), kExtensions.end()},
                     .then = [](Studio& s, const std::filesystem::path& path) {
                       s.show(std::make_shared<Exporting>(s, path));
                     }}));
  }
};

}  // namespace

std::shared_ptr<Dialog> exportDialog() {
  return std::make_shared<ExportSetup>();
}

}  // namespace metamarch::viewer
