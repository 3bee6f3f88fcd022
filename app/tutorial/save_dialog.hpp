// Saves a lesson as one standalone .cu file, and shows how to build it.
#pragma once

#include <array>
#include <string>

#include "app/tutorial/catalog.hpp"

namespace metamarch::tutorial {

class SaveDialog {
 public:
  /// The button that opens it, and the dialog while it is open.
  void draw(const Lesson& lesson, const Values& values);

 private:
  void drawForm(const Lesson& lesson, const Values& values);
  void drawSaved();

  std::array<char, 4096> path_{};
  std::string error_;
  bool saved_ = false;
};

}  // namespace metamarch::tutorial
