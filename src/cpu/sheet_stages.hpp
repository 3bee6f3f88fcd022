// Runs a sheet's stages for a range of patches or items, with the widest instructions at hand.
#pragma once

#include "sheet/processor.hpp"

namespace metamarch::cpu {

void runStage(const sheet::TeamStage& stage, std::size_t first, std::size_t end);
void runStage(const sheet::ItemStage& stage, std::size_t first, std::size_t end);

}  // namespace metamarch::cpu
