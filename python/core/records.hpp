// A mesh crosses to Python and back as a record: a dict of its arrays and of plain values, which
// can be pickled. Record in python/metamarch/_kinds.py lists the keys.
#pragma once

#include "metamarch/mesher.hpp"
#include "python/core/binding.hpp"

namespace metamarch::python {

/// Adds what a mesh has beside its arrays.
void describeIn(nb::dict& record, const Vec3& origin, const std::vector<Part>& parts, bool quads);

/// NumPy takes over the arrays.
nb::dict toRecord(Mesh mesh);

/// A copy of a record whose arrays are dense, in host memory and of the types that toRecord gives.
Mesh toMesh(const nb::dict& record);

}  // namespace metamarch::python
