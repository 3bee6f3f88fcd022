#include "python/core/words.hpp"

namespace metamarch::python {
namespace {

std::string keywordOf(Parameter parameter) {
  // clang-format off
  switch (parameter) {
    case Parameter::kLevel: return "level";
    case Parameter::kInside: return "inside";
    case Parameter::kSamples: return "samples";
    case Parameter::kCell: return "cell";
    case Parameter::kBounds: return "bounds";
    case Parameter::kRadius: return "radius";
    case Parameter::kSpacing: return "spacing";
    case Parameter::kOrigin: return "origin";
    case Parameter::kFrames: return "frame";
    case Parameter::kDims: return "dims";
    case Parameter::kSampleType: return "dtype";
    case Parameter::kColumns: return "columns";
    case Parameter::kDecimalMark: return "decimal";
    case Parameter::kMethod: return "method";
    case Parameter::kLabels: return "labels";
    case Parameter::kSmooth: return "smooth";
    case Parameter::kUnknown: return "unknown";
    case Parameter::kArray: return "array";
    case Parameter::kSurface: return "surface";
    case Parameter::kProbe: return "probe";
    case Parameter::kAttributes: return "attributes";
  }
  // clang-format on
  return {};
}

/// An example is written for the command line, where "2,3,4" is a list.
std::string asLiteral(const std::string& example) {
  if (example.find(',') == std::string::npos) return '"' + example + '"';
  std::string list = "[\"";
  for (const char letter : example) list += letter == ',' ? "\", \"" : std::string(1, letter);
  return list + "\"]";
}

}  // namespace

nb::str toText(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

std::string withKeywords(const std::string& text, const std::vector<Remedy>& remedies) {
  std::string keywords;
  for (const auto& [parameter, example] : remedies) {
    keywords += keywords.empty() ? " (" : ", ";
    keywords += keywordOf(parameter) + '=';
    const bool is_words = parameter == Parameter::kColumns ||
                          (!example.empty() && example[0] >= 'a' && example[0] <= 'z');
    keywords += is_words && !example.empty() ? asLiteral(example) : "...";
  }
  return text + keywords + (keywords.empty() ? "" : ")");
}

nb::list toTexts(const std::vector<Warning>& warnings) {
  nb::list texts;
  for (const auto& [text, remedies] : warnings) texts.append(toText(withKeywords(text, remedies)));
  return texts;
}

nb::list warningsOf(const LoadedFrame& frame) {
  nb::list texts = toTexts(frame.warnings);
  for (const Parameter parameter : frame.ignored)
    texts.append(keywordOf(parameter) + "= is ignored, since it does not apply here");
  return texts;
}

nb::dict toKeywords(const Choices& choices) {
  nb::dict chosen;
  const auto add = [&](const char* keyword, const auto& choice) {
    if (choice) chosen[keyword] = choice->value;
  };
  const auto add_word = [&](const char* keyword, const auto& choice, const auto& words) {
    if (choice) chosen[keyword] = words.at(static_cast<std::size_t>(choice->value));
  };
  add("level", choices.level);
  add_word("inside", choices.inside, kInsideWords);
  add_word("unknown", choices.unknown, kUnknownWords);
  if (choices.labels) chosen["labels"] = "all";
  add_word("surface", choices.surface, kSurfaceWords);
  add("radius", choices.radius);
  add("cell", choices.cell);
  add("smooth", choices.smooth);
  add("attributes", choices.attributes);
  return chosen;
}

}  // namespace metamarch::python
