// One cell, whose corners can be clicked through all 256 cases of the app's table.
#pragma once

#include <imgui.h>

#include "app/tutorial/canvas.hpp"

namespace metamarch::tutorial {

class CaseCube {
 public:
  void draw();

 private:
  struct Point {
    ImVec2 at;
    float depth;  ///< Towards the viewer.
  };

  /// The point halfway between two corners, which may be the same one.
  Point project(int corner_a, int corner_b) const;
  void drawTriangles(Canvas& canvas) const;
  void drawCorners(Canvas& canvas, bool near);
  void drawBits(Canvas& canvas);
  void offerToggle(const Canvas& canvas, Rect target, int corner);

  int case_ = 0b00010111;
  float yaw_ = -0.5F;  ///< Radians.
  float pitch_ = 0.35F;
};

}  // namespace metamarch::tutorial
