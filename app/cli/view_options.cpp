#include "app/cli/view_options.hpp"

#include <utility>

#include "app/cli/console.hpp"
#include "app/viewer/film/film.hpp"
#include "base/median.hpp"

namespace metamarch {
namespace {

template <typename Enum>
Option enumOption(const char* name, const char* help, std::optional<Enum>& target,
                  std::span<const char* const> names) {
  const std::vector<std::string> words(names.begin(), names.end());
  std::string value_name = words[0];
  for (const char* word : names.subspan(1)) value_name += std::string("|") + word;
  return {name, value_name, help, [&target, words](const std::string& text) {
            target = static_cast<Enum>(parseWordArgument(text, words));
          }};
}

}  // namespace

std::vector<Option> ViewArguments::options(bool input_required) {
  const auto set_size = [this](const std::string& text) {
    const std::vector<int> sides =
        parseNumbersArgument(text, 'x', 2, 1, viewer::kLargestPicture, "1920x1080");
    size = {sides[0], sides[1]};
  };
  return joinOptions({
      inputOptions(input, input_required),
      backendOptions(mesher),
      {{"--size", "WxH", "Width and height in pixels", set_size},
       enumOption("--material", "Instead of the scene's own", material, viewer::kMaterialNames),
       flagOption("--wireframe", "Draw the triangles' edges", wireframe),
       enumOption("--quality", "Of shadows and edges", quality, viewer::kQualityNames),
       flagOption("--no-interop", "Copy CUDA's meshes to OpenGL through the host", no_interop),
       jsonOption(json)},
  });
}

viewer::Document ViewArguments::openDocument() const {
  viewer::Document document = viewer::Document::open(input.name.empty() ? "classic" : input.name,
                                                     input.options, input.frame);
  for (const std::string& warning : document.warnings) printWarning(warning);
  for (const std::string& choice : document.choices) printNote(choice);
  viewer::Look& look = document.content.look;
  look.material = material.value_or(look.material);
  look.wireframe |= wireframe;
  document.startHistory();
  return document;
}

viewer::MeshRoute ViewArguments::route() const {
  return {resolveBackend(mesher.backend), mesher.threads, no_interop};
}

Json::Members summarize(const viewer::MeshFeed& feed, std::vector<double> frame_ms,
                        viewer::Quality quality, const std::string& renderer) {
  const viewer::MeshStatus& status = feed.status();
  if (!status.copy_reason.empty()) printNote("copied through the host: " + status.copy_reason);
  return {{"backend", backendName(status.backend)},
          {"interop", status.interop},
          {"vertices", feed.mesh().info().vertices},
          {"triangles", feed.mesh().info().triangles},
          {"frame_ms", frame_ms.empty() ? Json() : Json(median(std::move(frame_ms)))},
          {"mesh_ms", status.mesh_ms},
          {"quality", viewer::kQualityNames[static_cast<int>(quality)]},
          {"renderer", renderer}};
}

}  // namespace metamarch
