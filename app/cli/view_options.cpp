#include "app/cli/view_options.hpp"

#include <utility>

#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/words.hpp"
#include "base/median.hpp"

namespace metamarch {

viewer::Document DrawingArguments::openDocument() const {
  viewer::Document document = viewer::Document::open(input.name.empty() ? "classic" : input.name,
                                                     input.options, input.frame);
  printWarnings(warningsOf(input.name.empty() ? document.title() : input.name, document.warnings,
                           document.ignored));
  printChoices(document.choices);
  viewer::Look& look = document.content.look;
  look.material = material.value_or(look.material);
  look.wireframe |= wireframe;
  document.startHistory();
  return document;
}

viewer::MeshRoute DrawingArguments::route() const {
  return {resolveBackend(mesher.backend), mesher.threads, no_interop};
}

Json summarize(const viewer::MeshFeed& feed, std::vector<double> frame_ms, viewer::Quality quality,
               const std::string& renderer) {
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
