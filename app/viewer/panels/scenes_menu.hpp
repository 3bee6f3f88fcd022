// The built-in scenes, as pictures to choose from.
#pragma once

#include <map>

#include "app/viewer/render/picture_texture.hpp"
#include "app/viewer/studio.hpp"

namespace metamarch::viewer {

class ScenesMenu {
 public:
  /// Fills a menu that is open.
  void draw(Studio& studio);

 private:
  std::map<std::string, PictureTexture> thumbnails_;
};

}  // namespace metamarch::viewer
