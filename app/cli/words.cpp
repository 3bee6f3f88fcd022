#include "app/cli/words.hpp"

#include "app/cli/console.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

std::string flagOf(Parameter parameter) {
  // clang-format off
  switch (parameter) {
    case Parameter::kLevel: return "--iso";
    case Parameter::kInside: return "--inside";
    case Parameter::kSamples: return "--samples";
    case Parameter::kCell: return "--cell";
    case Parameter::kBounds: return "--bounds";
    case Parameter::kRadius: return "--radius";
    case Parameter::kSpacing: return "--spacing";
    case Parameter::kOrigin: return "--origin";
    case Parameter::kFrames: return "--frames";
    case Parameter::kDims: return "--dims";
    case Parameter::kSampleType: return "--dtype";
    case Parameter::kColumns: return "--columns";
    case Parameter::kDecimalMark: return "--decimal";
    case Parameter::kMethod: return "--method";
    case Parameter::kLabels: return "--labels";
    case Parameter::kSmooth: return "--smooth";
    case Parameter::kUnknown: return "--unknown";
    case Parameter::kArray: return "--array";
    case Parameter::kSurface: return "--surface";
    case Parameter::kProbe: return "--probe";
    case Parameter::kAttributes: return "--attributes";
  }
  // clang-format on
  return {};
}

const char* whyIgnored(Parameter parameter) {
  if (parameter == Parameter::kRadius || parameter == Parameter::kSurface ||
      parameter == Parameter::kAttributes) {
    return "it is only for particles";
  }
  if (parameter == Parameter::kProbe) return "it is only for a molecular surface";
  if (parameter == Parameter::kSamples || parameter == Parameter::kCell)
    return "a volume has its own grid";
  if (parameter == Parameter::kLevel || parameter == Parameter::kInside)
    return "labels have no level";
  return "it is only for volumes";
}

void printChosen(const std::string& what, Reason reason, Parameter parameter) {
  printNote("chose " + what + " since " + explain(reason) + " (change it with " +
            flagOf(parameter) + ')');
}

}  // namespace

const char* backendName(Backend backend) {
  return backend == Backend::kCuda ? "cuda" : backend == Backend::kCpu ? "cpu" : "auto";
}

const char* insideName(Inside inside) {
  return inside == Inside::kAbove ? "above" : inside == Inside::kBelow ? "below" : "both";
}

const char* surfaceName(ParticleSurface surface) {
  constexpr std::array kNames{"blobs", "fluid", "molecular"};
  return kNames[static_cast<int>(surface)];
}

std::string withFlags(const std::string& text, const std::vector<Remedy>& remedies) {
  std::string flags;
  for (const auto& [parameter, example] : remedies) {
    flags += flags.empty() ? " (" : ", ";
    flags += flagOf(parameter);
    if (!example.empty()) flags += ' ' + example;
  }
  return text + flags + (flags.empty() ? "" : ")");
}

void printWarnings(const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) printWarning(withFlags(warning.text, warning.remedies));
}

void printChoice(const Choice<Backend>& choice) {
  if (choice.value != Backend::kCpu) return;
  printNote("using the CPU: " + (choice.reason == Reason::kNoGpu
                                     ? backendStatus(Backend::kCuda).description
                                     : std::string(explain(choice.reason))));
}

void printChoices(const Choices& choices) {
  if (const auto& surface = choices.surface) {
    printChosen(std::string("a ") + surfaceName(surface->value) + " surface", surface->reason,
                Parameter::kSurface);
  }
  if (const auto& level = choices.level) {
    printChosen("level " + showNumber(level->value, 15), level->reason, Parameter::kLevel);
  }
  if (const auto& unknown = choices.unknown) {
    printChosen("to skip the cells that touch NaN", unknown->reason, Parameter::kUnknown);
  }
  if (const auto& inside = choices.inside) {
    printChosen(inside->value == Inside::kBoth
                    ? "the values beyond it on both sides of zero"
                    : std::string("the values ") + insideName(inside->value) + " it as the solid",
                inside->reason, Parameter::kInside);
  }
  if (const auto& labels = choices.labels) {
    printNote(std::string("chose a part for each label since ") + explain(labels->reason) +
              " (pick some with --labels, or one surface with --iso)");
  }
  if (const auto& smooth = choices.smooth) {
    printChosen(std::to_string(smooth->value) + " passes of smoothing", smooth->reason,
                Parameter::kSmooth);
  }
  if (const auto& radius = choices.radius) {
    printChosen("radius " + showNumber(radius->value), radius->reason, Parameter::kRadius);
  }
  if (const auto& cell = choices.cell) {
    printChosen("cells of " + showNumber(cell->value), cell->reason, Parameter::kCell);
  }
  if (const auto& attributes = choices.attributes) {
    printChosen("to carry '" + attributes->value.at(0) + "'", attributes->reason,
                Parameter::kAttributes);
  }
}

std::vector<Warning> warningsOf(const std::string& name, const std::vector<Warning>& warnings,
                                const std::vector<Parameter>& ignored) {
  std::vector<Warning> all = warnings;
  for (const Parameter parameter : ignored) {
    all.emplace_back(name + ": " + flagOf(parameter) + " is ignored, since " +
                     whyIgnored(parameter));
  }
  return all;
}

void printRemarks(const std::string& name, const LoadedFrame& frame) {
  printWarnings(warningsOf(name, frame.warnings, frame.ignored));
  printChoices(frame.choices);
}

}  // namespace metamarch
