#include "app/viewer/dialogs/export_work.hpp"

namespace metamarch::viewer {
namespace {

constexpr double kDropletShare = 0.01;

SimplifyTarget targetOf(const SimplifyChoices& choices) {
  using enum SimplifyChoices::By;
  if (choices.by == kShare) return {.share = choices.keep_percent / 100};
  if (choices.by == kTriangles) return {.triangles = choices.triangles};
  if (choices.by == kError) return {.max_error = choices.max_error};
  return {};
}

bool hasRealSize(const Document& document) {
  return document.isScene() && !document.units().empty();
}

}  // namespace

ExportOffers::ExportOffers(const Studio& studio, MeshFormat format) {
  using enum MeshFormat;
  const ExportChoices& choices = studio.export_choices;
  const MeshOptions options = studio.document.job().options;
  // glTF has y up, as a scene does. A height already stands a print up.
  const bool for_slicer = format == kStl || format == k3mf;
  const bool stands = choices.resize && choices.by_height && for_slicer;
  stand_up = (choices.resize || (for_slicer && hasRealSize(studio.document))) &&
             !studio.document.camera.z_up && format != kGlb && !stands;
  quads = options.method == Method::kDual && (format == kObj || format == kPly) &&
          choices.simplify.by == SimplifyChoices::By::kNothing;
  separate_parts = options.labels || options.inside == Inside::kBoth;
  one_object = separate_parts && format == k3mf && !choices.separate_parts;
}

ExportPlan::ExportPlan(const Studio& studio, MeshFormat chosen_format)
    : format(chosen_format), samples(studio.export_choices.samples) {
  const ExportChoices& choices = studio.export_choices;
  const Document& document = studio.document;
  const ExportOffers offers(studio, format);
  options = {.mesher = {.backend = studio.route.backend, .threads = studio.route.threads},
             .drop_inner = choices.fill_cavities,
             .drop_small = choices.drop_droplets ? kDropletShare : 0,
             .z_up = choices.stand_up && offers.stand_up,
             .simplify = targetOf(choices.simplify),
             .quads = choices.quads && offers.quads,
             .one_object = choices.one_object && offers.one_object,
             .up = document.camera.z_up ? UpAxis::kZ : UpAxis::kY,
             .units = document.units(),
             .inputs = document.inputFiles()};
  if (choices.resize) (choices.by_height ? options.height_mm : options.size_mm) = choices.size_mm;
  const bool sized = choices.resize || hasRealSize(document);
  units = choices.resize || format == MeshFormat::k3mf || (sized && format == MeshFormat::kStl)
              ? "mm"
              : document.units();
  if (!units.empty() && format == MeshFormat::kGlb) units = "m";
}

ExportWork::ExportWork(const Document& document, const ExportPlan& plan,
                       const std::filesystem::path& path) {
  result_ = std::async(std::launch::async, [this, plan, path, animation = document.animation(),
                                            time = document.now()] {
    MeshJob job = animation(time);
    job.options.samples = plan.samples;
    const std::shared_ptr<const Source> source = job.shown(job.source);
    return path.empty() ? previewExport(*source, job.options, plan.format, plan.options, this)
                        : exportMesh(*source, job.options, path, plan.options, this);
  });
}

ExportWork::~ExportWork() {
  cancel();
  if (result_.valid()) result_.wait();  // While this is still a whole listener.
}

void ExportWork::progress(ExportStage stage, double share) {
  if (cancelled_) throw Cancelled();
  stage_ = stage;
  share_ = share;
}

}  // namespace metamarch::viewer
