// From Python's keywords to the library's options.
#pragma once

#include <optional>

#include "metamarch/input.hpp"
#include "python/core/binding.hpp"

namespace metamarch::python {

/// What the keywords are for. They are bits, since a keyword suits several.
enum Subject : unsigned {
  kForArray = 1,
  kForParticles = 2,
  kForScene = 4,
  kForFunction = 8,
  kForFile = 16,
  kForReading = 32,
};

struct Request {
  InputOptions input;
  std::optional<Affine> affine;
  std::size_t frame = 0;
  MesherOptions mesher;
  bool normals = true;
};

/// None stands for a keyword that is not given. Raises TypeError or ValueError, naming the keyword.
Request parseRequest(const nb::dict& keywords, Subject subject);

/// An array's grid, with the geometry that was asked for.
Volume placed(Volume volume, const Request& request);

/// Whether the source can be meshed without a look at its data.
bool leavesNoChoice(const Source& source, const Request& request);

/// What Input would give for a request that leaves no choice.
MeshOptions asGiven(const Request& request);

/// Throws Error if a label that was listed is not among the parts. Input checks that beforehand.
void requireListedLabels(const MeshOptions& options, const std::vector<Part>& parts);

}  // namespace metamarch::python
