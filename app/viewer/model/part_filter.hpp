// Which parts of a label map, or of both signs of a field, are on show.
#pragma once

#include <set>

#include "base/label.hpp"
#include "metamarch/choose.hpp"

namespace metamarch::viewer {

/// The two parts of Inside::kBoth, as a mesh names and colours them.
inline const std::vector<LabelCount> kLobes{{{{1}, 0, "positive", Color{72, 132, 226}}},
                                            {{{1, true}, 0, "negative", Color{229, 96, 77}}}};

/// A rule and its exceptions. A label that first appears in a later frame follows the rule.
struct PartFilter {
  bool shows_most = true;
  std::set<PartKey> exceptions{};
  bool operator==(const PartFilter&) const = default;

  static PartFilter only(const Segment& part) { return {false, {kPartKey(part)}}; }

  bool shows(const Segment& part) const {
    return exceptions.contains(kPartKey(part)) != shows_most;
  }

  void show(const Segment& part, bool shown) {
    exceptions.erase(kPartKey(part));
    if (shown != shows_most) exceptions.insert(kPartKey(part));
  }
};

}  // namespace metamarch::viewer
