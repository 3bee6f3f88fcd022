// What `view` and `render` have in common.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "app/cli/shared_options.hpp"
#include "app/viewer/model/document.hpp"
#include "app/viewer/render/mesh_feed.hpp"

namespace metamarch {

struct DrawingArguments {
  InputArguments input;
  MesherOptions mesher;
  std::optional<glm::ivec2> size;
  std::optional<viewer::Material> material;
  std::optional<viewer::Quality> quality;
  bool wireframe = false;
  bool no_interop = false;
  bool json = false;

  /// Opens the input, or `classic`, and prints what was chosen for it.
  viewer::Document openDocument() const;
  /// Says why, if it takes the CPU unasked.
  viewer::MeshRoute route() const;
};

/// The keys that both commands print. Also says on standard error if CUDA had to copy.
nlohmann::ordered_json summarize(const viewer::MeshFeed& feed, std::vector<double> frame_ms,
                                 viewer::Quality quality, const std::string& renderer);

}  // namespace metamarch
