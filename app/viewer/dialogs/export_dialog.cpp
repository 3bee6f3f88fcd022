#include <array>
#include <memory>
#include <optional>

#include "app/ui/fields.hpp"
#include "app/ui/test_report.hpp"
#include "app/viewer/dialogs/dialogs.hpp"
#include "app/viewer/dialogs/export_work.hpp"
#include "app/viewer/model/background.hpp"
#include "base/text.hpp"
#include "metamarch/export.hpp"

namespace metamarch::viewer {
namespace {

// In the order of MeshFormat.
constexpr std::array kFormatNames{"PLY", "STL", "OBJ", "GLB", "3MF"};
constexpr std::array kFormatNotes{"With colours, for Blender, MeshLab and the like.",
                                  "Shape only, for 3D printing.",
                                  "Text with colours, which almost anything reads.",
                                  "With colours, for the web and game engines.",
                                  "For 3D printing, with a filament for each colour."};

// In the order of SimplifyChoices::By.
constexpr std::array kSimplifyNames{"off", "share", "count", "error"};
constexpr std::array kSideNames{"longest side", "height"};

/// "80 × 42.5 × 31 mm"
std::string sidesOf(const Box& box, const std::string& units) {
  const auto side = [&](int axis) { return showNumber(box.max[axis] - box.min[axis], 4); };
  return side(0) + " × " + side(1) + " × " + side(2) + (units.empty() ? "" : " " + units);
}

class Report final : public Dialog {
 public:
  Report(std::filesystem::path path, ExportResult result, std::string units)
      : path_(std::move(path)), result_(std::move(result)), units_(std::move(units)) {}

  std::string title() const override { return "Exported"; }

  void draw(Studio& studio) override {
    const MeshMeasures& measures = result_.measures;
    const auto in = [&](const char* power) { return units_.empty() ? "" : " " + units_ + power; };
    ui::text(path_.string());
    ImGui::Separator();
    if (!result_.parts.empty())
      ui::readout(result_.parts[0].path.empty() ? "Parts" : "Files",
                  showCount(result_.parts.size()));
    ui::readout("Triangles", showCount(result_.triangles));
    ui::readout("Size", sidesOf(measures.bounds, units_));
    ui::readout("Area", showNumber(measures.area) + in("²"));
    ui::readout("Volume", showNumber(measures.volume) + in("³"));
    if (result_.max_error)
      ui::readout("Simplified within", showNumber(*result_.max_error, 2) + in(""));
    if (result_.dropped_parts > 0) ui::readout("Pieces dropped", showCount(result_.dropped_parts));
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

class Exporting final : public Dialog {
 public:
  Exporting(const Studio& studio, const std::filesystem::path& path)
      : path_(path), plan_(studio, meshFormatOf(path)), work_(studio.document, plan_, path) {}

  std::string title() const override { return "Exporting"; }
  bool busy() const override { return true; }
  void cancel(Studio& /*studio*/) override { work_.cancel(); }

  void draw(Studio& /*studio*/) override {
    if (drawProgress(work_.cancelled() ? "Cancelling" : stageName(work_.stage()), work_.share()))
      work_.cancel();
  }

  void work(Studio& studio) override {
    if (!finished(work_.result(), std::chrono::milliseconds(30))) return;
    try {
      studio.show(std::make_shared<Report>(path_, work_.result().get(), plan_.units));
    } catch (const Cancelled&) {
      studio.show(nullptr);
    }
  }

 private:
  std::filesystem::path path_;
  ExportPlan plan_;
  ExportWork work_;
};

/// The size and the triangles that the choices come to, found by carrying them out.
class Forecast {
 public:
  bool pending() const { return !result_ && problem_.empty(); }

  /// Empty until they are known.
  std::vector<Part> parts() const {
    std::vector<Part> parts;
    if (!result_) return parts;
    for (const ExportedPart& exported : result_->parts) parts.push_back(exported.part);
    return parts;
  }

  void follow(const Document& document, const ExportPlan& plan) {
    if (plan_ != plan) {
      plan_ = plan;
      result_.reset();
      problem_.clear();
      if (work_) work_->cancel();
    }
    if (work_ && finished(work_->result())) collect(*std::exchange(work_, nullptr));
    // Not while a number is being dragged or typed.
    if (pending() && !work_ && !ImGui::IsAnyItemActive())
      work_ = std::make_unique<ExportWork>(document, plan);
  }

  void draw(const std::string& units) const {
    if (!problem_.empty()) {
      ui::text(problem_, ui::color::kWarning);
      return ui::reportText("export problem", problem_);
    }
    const std::string sides = result_ ? sidesOf(result_->measures.bounds, units) : "…";
    const ImU32 tint = result_ ? ui::color::kText : ui::color::kMuted;
    ui::readout("X × Y × Z", sides, tint);
    ui::readout("Triangles", result_ ? showCount(result_->triangles) : "…", tint);
    if (!result_) return;
    ui::reportText("export size", sides);
    ui::reportNumber("export triangles", result_->triangles);
  }

 private:
  void collect(ExportWork& work) {
    if (work.cancelled()) return;
    try {
      result_ = work.result().get();
    } catch (const std::bad_alloc&) {
      problem_ = "Out of memory. Try a smaller mesh.";
    } catch (const std::exception& error) {
      problem_ = error.what();
    }
  }

  std::optional<ExportPlan> plan_;
  std::unique_ptr<ExportWork> work_;
  std::optional<ExportResult> result_;
  std::string problem_;
};

void simplifyFields(SimplifyChoices& choices, const std::string& units) {
  using enum SimplifyChoices::By;
  ui::fieldLabel("Simplify");
  ui::segmentedEnum("Simplify", kSimplifyNames, choices.by,
                    "To a share of the triangles, to a count, or as far as an error allows. The "
                    "mesh stays closed.");
  if (choices.by == kShare) {
    ui::slider("Keep", choices.keep_percent, {.min = 1, .max = 100, .unit = "%"},
               "The share of the triangles to keep.");
  } else if (choices.by == kTriangles) {
    ui::wholeNumber("At most", choices.triangles, 4, 1 << 30, "The number of triangles to keep.");
  } else if (choices.by == kError) {
    ui::number("Within", choices.max_error,
               {.min = 0,
                .per_pixel = std::max(choices.max_error, 1e-4) / 100,
                .unit = units.empty() ? "" : " " + units},
               "The furthest that the surface may move, in the file's units.");
  }
}

void scaleFields(ExportChoices& choices, const ExportOffers& offers) {
  ui::checkbox("Scale for printing", choices.resize,
               "Without this, the mesh keeps its own coordinates.");
  if (choices.resize) {
    ui::fieldLabel("By its");
    ui::segmentedEnum("By its", kSideNames, choices.by_height,
                      "A height also sets the mesh on the bed, centred.");
    ui::number("Size", choices.size_mm, {.min = 0.1, .max = 1e6, .per_pixel = 0.5, .unit = " mm"},
               choices.by_height ? "The height, as it stands in the window."
                                 : "The length of the longest side.");
  }
  if (offers.stand_up) {
    ui::checkbox("Stand it up in a slicer", choices.stand_up,
                 "Turns the mesh so that z is up, as on a printer. Here y is up.");
  }
}

void contentFields(ExportChoices& choices, const ExportOffers& offers) {
  ui::checkbox("Drop small droplets", choices.drop_droplets,
               "Leaves out loose pieces under 1% of the largest one's volume.");
  ui::checkbox("Drop inner shells", choices.fill_cavities,
               "Fills sealed cavities, which would trap resin or powder.");
  if (offers.quads) ui::checkbox("Quads", choices.quads, "In place of triangles, for modelling.");
  if (offers.separate_parts) {
    ui::checkbox("A file for each part", choices.separate_parts,
                 "Each part's name takes the place of {part} in the file's.");
  }
  if (offers.one_object) {
    ui::checkbox("One object, for PrusaSlicer", choices.one_object,
                 "PrusaSlicer then keeps the parts together without asking. Other slicers see one "
                 "painted body.");
  }
}

class ExportSetup final : public Dialog {
 public:
  ExportSetup() { quit_refused = true; }  // A forecast is not worth holding the window open for.

  std::string title() const override { return "Export a mesh"; }
  bool busy() const override { return forecast_.pending(); }

  void draw(Studio& studio) override {
    ExportChoices& choices = studio.export_choices;
    ui::segmentedEnum("Format", kFormatNames, choices.format, {});
    ui::note(kFormatNotes[static_cast<int>(choices.format)]);
    ImGui::Spacing();
    const ExportOffers offers(studio, choices.format);
    samplesField(studio.document, choices.samples);
    simplifyFields(choices.simplify, ExportPlan(studio, choices.format).units);
    scaleFields(choices, offers);
    contentFields(choices, offers);

    ImGui::Separator();
    const ExportPlan plan(studio, choices.format);
    forecast_.follow(studio.document, plan);
    forecast_.draw(plan.units);

    const int pressed = buttonRow({"Cancel", "Export…"});
    if (pressed == 0) studio.show(nullptr);
    if (pressed == 1) confirmed_ = true;
    // The chooser asks before it replaces a file, and only the forecast knows the parts' files.
    const bool by_part = offers.separate_parts && choices.separate_parts;
    if (confirmed_ && !(by_part && forecast_.pending())) chooseFile(studio, by_part);
  }

 private:
  void chooseFile(Studio& studio, bool by_part) const {
    const std::string extension = kMeshExtensions[static_cast<int>(studio.export_choices.format)];
    const auto outputs = [parts = forecast_.parts()](const std::filesystem::path& path) {
      const std::vector<std::filesystem::path> paths = partPaths(path, parts);
      return paths.empty() ? std::vector{path} : paths;
    };
    studio.show(
        fileChooser({.title = "Export to",
                     .verb = "Export",
                     .start = suggestPath(studio, by_part ? "_{part}" + extension : extension),
                     .extensions = {kMeshExtensions.begin(), kMeshExtensions.end()},
                     .outputs = outputs,
                     .then = [](Studio& s, const std::filesystem::path& path) {
                       s.show(std::make_shared<Exporting>(s, path));
                     }}));
  }

  Forecast forecast_;
  bool confirmed_ = false;
};

}  // namespace

std::shared_ptr<Dialog> exportDialog() {
  return std::make_shared<ExportSetup>();
}

}  // namespace metamarch::viewer
