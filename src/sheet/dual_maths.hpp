// The dual method's constants, and its arithmetic for one float.
#pragma once

#include "sheet/patch.hpp"

namespace metamarch::sheet {

/// How far the dual method trusts its normals. The values were chosen on turned boxes and on real
/// scans, for the fewest slivers at no cost to creases.
struct DualTuning {
  float stiffness;      ///< Of the spring that keeps a vertex from sliding far along its planes.
  float caution;        ///< How much normals that disagree stiffen that, and keep it off the walls.
  float clearance;      ///< How far from the samples a crossing counts in a cell that is not plain.
  float length_weight;  ///< What a quad's diagonal costs for its squared length.

  static METAMARCH_HD DualTuning of(const Finishing& finishing) {
    return finishing.exact_normals ? DualTuning{0.003F, 0, 0.0625F, 0.05F}
                                   : DualTuning{0.1F, 1, 0.25F, 0.2F};
  }
};

}  // namespace metamarch::sheet

namespace metamarch::scalar {
#include "sheet/dual-inl.hpp"
}  // namespace metamarch::scalar
