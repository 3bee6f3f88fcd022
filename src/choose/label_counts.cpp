// Counts a volume's labels in one pass. Labels come in runs, so most samples cost one comparison.
#include <cmath>
#include <cstring>
#include <map>
#include <unordered_map>

#include "base/label.hpp"
#include "base/text.hpp"
#include "choose/volume_values.hpp"
#include "core/sample_type.hpp"
#include "metamarch/choose.hpp"

namespace metamarch {
namespace {

/// 0 for the background.
Label labelOfValue(Exact value) {
  if (std::isnan(value)) return {};
  if (value != std::floor(value) || value >= 0x1p64L || value < -0x1p63L) {
    throw Error(Error::Kind::kInvalidInput,
                "labels must be whole numbers of at most 64 bits, but a value is " +
                    showNumber(static_cast<double>(value), 9) + "; mesh the volume at a level",
                {{Parameter::kLevel}});
  }
  return {static_cast<std::uint64_t>(std::abs(value)), value < 0};
}

struct Tally {
  Label label;
  std::uint64_t voxels = 0;
};

/// By a sample's bits.
using Tallies = std::unordered_map<std::uint64_t, Tally>;

template <class Sample>
void tallyRun(const Volume& volume, const SampleRun& run, Tallies& tallies) {
  const Sample* samples = static_cast<const Sample*>(volume.data) + run.offset;
  const auto bits_at = [&](std::ptrdiff_t i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, samples + i * run.stride, sizeof(Sample));
    return bits;
  };
  const auto count = static_cast<std::ptrdiff_t>(run.count);
  for (std::ptrdiff_t first = 0, end = 0; first < count; first = end) {
    const std::uint64_t bits = bits_at(first);
    while (end < count && bits_at(end) == bits) ++end;
    const auto [entry, is_new] = tallies.try_emplace(bits);
    Tally& tally = entry->second;
    if (is_new) tally.label = labelOfValue(exactValue(volume, run.offset + first * run.stride));
    tally.voxels += end - first;
  }
}

/// Those of each thread, so that none is copied or merged more than once.
std::vector<Tallies> tallyLayer(const Volume& layer) {
  std::vector<Tallies> of_thread(threadsAvailable());
  const auto add = [&](int& /*unused*/, const SampleRun& run) {
    visitSampleType(layer.type, [&]<class Sample>(Sample) {
      tallyRun<Sample>(layer, run, of_thread[threadIndex()]);
    });
  };
  reduceRuns(layer, 0, add, std::plus());
  return of_thread;
}

}  // namespace

std::vector<LabelCount> countLabels(const Volume& volume, const std::vector<Segment>& segments) {
  requireOnHost(volume);
  std::map<PartKey, LabelCount> found;
  Volume one = volume;
  for (int layer = 0; layer <= std::ssize(volume.layers); ++layer) {
    if (layer > 0) one.data = volume.layers[layer - 1];
    for (const Tallies& tallies : tallyLayer(one)) {
      for (const auto& [bits, tally] : tallies) {
        if (tally.label == Label{}) continue;
        const Segment plain{tally.label, layer};
        found.try_emplace(kPartKey(plain), LabelCount{plain}).first->second.voxels += tally.voxels;
      }
    }
  }
  for (const Segment& segment : segments) {
    const auto entry = found.find(kPartKey(segment));
    if (entry != found.end()) entry->second.segment = segment;
  }
  std::vector<LabelCount> counts;
  counts.reserve(found.size());
  for (auto& [key, count] : found) counts.push_back(std::move(count));
  return counts;
}

}  // namespace metamarch
