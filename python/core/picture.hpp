// A small picture of a mesh for a notebook, drawn without OpenGL.
#pragma once

#include <string>

#include "metamarch/export.hpp"

namespace metamarch::python {

/// A PNG with a clear background, seen from the front, the right and above. The mesh must be valid.
std::string drawPng(const Mesh& mesh, UpAxis up, const Progress& progress);

}  // namespace metamarch::python
