// metamarch lab [NAME [FILE]]: lists the exercises, sets one, or checks an answer to it.
#pragma once

#include <string>

#include "metamarch/mesher.hpp"

namespace metamarch {

struct LabArguments {
  std::string exercise;
  std::string file;
  std::string save;
  std::string output;  ///< For free play, as is the time.
  double time = 0;
  Backend backend = Backend::kAuto;
  bool json = false;
};

void runLab(const LabArguments& arguments);

}  // namespace metamarch
