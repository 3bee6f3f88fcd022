// Gives parts their labels, names and colours.
#pragma once

#include <map>
#include <vector>

#include "sheet/find_labels.hpp"

namespace metamarch::sheet {

/// For one layer of a label map. It points into `labels`.
class PartNames {
 public:
  PartNames(const Labels& labels, int layer, const LabelCode& code);

  /// Of the layer's segments, in order.
  std::vector<LabelKey> keys() const;

  Part partOf(LabelKey key) const;

 private:
  int layer_;
  LabelKey background_;
  std::map<LabelKey, const Segment*> segments_;
};

/// One of the two parts of Inside::kBoth.
Part partOfSign(bool negative);

}  // namespace metamarch::sheet
