// One layer of the live scene's cells, put through the mesher's own classify and count steps.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/tutorial/canvas.hpp"
#include "app/tutorial/live_scene.hpp"
#include "core/brick.hpp"

namespace metamarch::tutorial {

class FieldSlice {
 public:
  /// Follows the scene, unless the user has stopped it. Throws Error if the scene is invalid.
  void update(const Scene& scene, const MeshOptions& options, int samples);

  /// The whole slice, beside the brick that is chosen in it.
  void draw();

  /// The triangles in each of the chosen brick's rows of cells, from the top.
  std::array<int, kBrickCells> rowCounts() const;

 private:
  /// A brick's part of the slice.
  struct Layer {
    Bits lower = 0;
    Bits upper = 0;  ///< The samples one step behind.
    Bits active = 0;

    int trianglesAt(int cell) const;
  };

  void sample();
  Layer layerOf(int brick_x, int brick_y) const;
  void drawField(Canvas& canvas, Rect area);
  void drawBrick(Canvas& canvas, Rect area) const;

  std::optional<SampledScene> sampled_;
  std::array<std::vector<float>, 2> values_;  ///< At z and z + 1, with x fastest.
  int z_ = 0;
  float depth_ = 0.5F;  ///< z as a share of the grid, so that it survives a change of samples.
  bool slid_ = false;   ///< Until the user moves the slice, it follows an element.
  bool still_ = false;
  bool picked_ = false;  ///< Until the user picks a brick, the choice follows the surface.
  int brick_x_ = 0;
  int brick_y_ = 0;
};

}  // namespace metamarch::tutorial
