// What an export checks before it has a mesh to write.
#pragma once

#include "metamarch/io.hpp"

namespace metamarch::io {

/// Throws Error if the format cannot do what the options ask.
void checkWriteOptions(MeshFormat format, const WriteOptions& options);

}  // namespace metamarch::io
