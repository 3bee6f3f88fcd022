#include "choose/volume_choices.hpp"

#include "choose/label_map.hpp"
#include "choose/signed_field.hpp"
#include "choose/volume_values.hpp"

namespace metamarch {
namespace {

Choices chooseLevelAndSide(const Volume& volume, const InputOptions& options) {
  Choices choices{.level = chooseLevel(volume, options.inside.value_or(Inside::kAbove))};
  if (options.inside) return choices;
  if (choices.level->reason == Reason::kAboveNoise && isOrbital(volume, choices.level->value)) {
    choices.inside = {Inside::kBoth, Reason::kOrbital};
    return choices;
  }
  choices.inside = chooseInside(volume, choices.level->value);
  if (choices.inside) choices.level = chooseLevel(volume, choices.inside->value);
  return choices;
}

Choices chooseForField(const Volume& volume, const InputOptions& options) {
  const std::optional<Inside> side =
      options.inside == Inside::kBoth ? std::nullopt : sideOfBand(volume);
  if (!side) return chooseLevelAndSide(volume, options);
  Choices choices{.level = Choice<double>{0, Reason::kSignChange}};
  if (!options.inside) choices.inside = {*side, Reason::kBehindSurface};
  if (!options.unknown) choices.unknown = {Unknown::kSkip, Reason::kBand};
  return choices;
}

}  // namespace

Choices chooseForVolume(const Volume& volume, const InputOptions& options, bool segmented,
                        const std::function<bool()>& ends_as_field) {
  requireOnHost(volume);
  const bool told = segmented || options.labels;
  const VolumeKind kind = told ? VolumeKind::kLabels : kindOf(volume);
  if (kind == VolumeKind::kField || (!told && ends_as_field()))
    return chooseForField(volume, options);
  Choices choices;
  if (kind == VolumeKind::kLabels && allowsLabels(options)) {
    choices.level = chooseLevel(volume);
    if (!options.labels)
      choices.labels = {{}, segmented ? Reason::kSegmentation : Reason::kFlatRegions};
  } else {
    choices = chooseLevelAndSide(volume, options);
  }
  if (!options.smooth) choices.smooth = {kLabelSmoothing, Reason::kVoxelSteps};
  return choices;
}

}  // namespace metamarch
