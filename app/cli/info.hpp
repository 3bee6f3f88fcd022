// metamarch info: what is in a file, or which back ends work here.
#pragma once

#include "app/cli/shared_options.hpp"

namespace metamarch {

struct InfoArguments {
  InputArguments input;
  MesherOptions mesher;
  bool json = false;
};

void runInfo(const InfoArguments& arguments);

}  // namespace metamarch
