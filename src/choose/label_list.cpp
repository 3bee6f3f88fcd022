#include "choose/label_list.hpp"

#include <map>

#include "base/label.hpp"
#include "base/text.hpp"
#include "io/failure.hpp"
#include "io/text.hpp"
#include "metamarch/choose.hpp"

namespace metamarch {
namespace {

using SegmentMap = std::map<PartKey, Segment>;

[[noreturn]] void failToFind(std::string_view item, const SegmentMap& known) {
  constexpr std::size_t kMostListed = 120;
  std::string message = "there is no label " + io::quote(item);
  std::size_t listed = 0;
  for (const auto& [key, segment] : known) {
    if (listed == kMostListed) break;
    message += (listed++ == 0 ? "; the labels are " : ", ") + toString(segment.label);
    if (!segment.name.empty()) message += " '" + segment.name + "'";
  }
  if (listed < known.size()) message += " and " + showCount(known.size() - listed) + " more";
  if (known.empty()) message += ", nor any other: it is all background";
  io::fail(message, {{Parameter::kLabels}});
}

/// Adds the segments whose name is one or more items from `first` on, since a name may hold the
/// commas at which a list was split. Returns how many items the longest such name takes, or 0.
std::size_t takeName(const std::vector<std::string>& list, std::size_t first,
                     const std::vector<Segment>& segments, SegmentMap& taken) {
  for (std::size_t end = list.size(); end > first; --end) {
    std::string name = list[first];
    for (std::size_t i = first + 1; i < end; ++i) name += ',' + list[i];
    bool found = false;
    for (const Segment& segment : segments) {
      if (segment.name.empty() || io::trim(segment.name) != io::trim(name)) continue;
      taken[kPartKey(segment)] = segment;
      found = true;
    }
    if (found) return end - first;
  }
  return 0;
}

/// Adds the segments that have this label, and returns whether there are any.
bool takeNumber(const Label& label, int layers, const SegmentMap& known, bool unseen_too,
                SegmentMap& taken) {
  bool found = false;
  for (int layer = 0; layer < layers; ++layer) {
    const Segment plain{label, layer};
    const auto entry = known.find(kPartKey(plain));
    if (entry == known.end() && !unseen_too) continue;
    taken[kPartKey(plain)] = entry != known.end() ? entry->second : plain;
    found = true;
  }
  return found;
}

}  // namespace

Labels listedLabels(const std::vector<std::string>& list, const Volume& volume,
                    const std::vector<Segment>& segments, bool sequence) {
  if (list.empty()) return {segments};
  SegmentMap known;
  for (const LabelCount& count : countLabels(volume))
    known[kPartKey(count.segment)] = count.segment;
  for (const Segment& segment : segments) known[kPartKey(segment)] = segment;

  const int layers = static_cast<int>(volume.layers.size()) + 1;
  SegmentMap taken;
  for (std::size_t i = 0; i < list.size();) {
    const std::string_view item = io::trim(list[i]);
    const Label label = toLabel(item).value_or(Label{});
    const std::size_t items = label != Label{} && takeNumber(label, layers, known, sequence, taken)
                                  ? 1
                                  : takeName(list, i, segments, taken);
    if (items == 0) failToFind(item, known);
    i += items;
  }
  Labels labels{.only_listed = true};
  for (const auto& [key, segment] : taken) labels.segments.push_back(segment);
  return labels;
}

}  // namespace metamarch
