#include "app/cli/shared_options.hpp"

#include <algorithm>

#include "app/cli/console.hpp"
#include "app/common/geometry.hpp"
#include "base/text.hpp"

namespace metamarch {
namespace {

constexpr std::array kTypes = {"uint8",  "int8",  "uint16",  "int16",
                               "uint32", "int32", "float32", "float64"};
static_assert(kTypes.size() == static_cast<std::size_t>(SampleType::kFloat64) + 1);

std::vector<Option> readOptions(ReadOptions& read) {
  const auto set_dims = [&read](std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == ',' || c == 'X'; }, 'x');
    const std::vector<int> dims = parseNumbersArgument(text, 'x', 3, 2, kMostSamples, "64x64x93");
    read.dims = {dims[0], dims[1], dims[2]};
  };
  const auto set_columns = [&read](const std::string& text) {
    read.columns = split(text, ',');
    if (read.columns.size() != 3 && read.columns.size() != 4) {
      throw UsageError("expected three or four names or numbers, like 2,3,4, not '" + text + "'");
    }
  };
  const auto set_type = [&read](const std::string& text) {
    read.type = static_cast<SampleType>(parseWordArgument(text, {kTypes.begin(), kTypes.end()}));
  };
  return {
      {"--dims", "XxYxZ", "Size of a raw file, x fastest", set_dims},
      {"--dtype", "TYPE", "Sample type of a raw file, like uint8, int16 or float32", set_type},
      {"--columns", "X,Y,Z[,R]", "A table's columns, by name or by number from 1", set_columns},
      choiceOption("--decimal", "A table's decimal mark, where it could be either",
                   read.decimal_mark, {{"point", '.'}, {"comma", ','}}),
      choiceOption("--world", "Convert a scan to this anatomical frame", read.world,
                   {{"ras", AnatomicalFrame::kRas}, {"lps", AnatomicalFrame::kLps}}),
  };
}

}  // namespace

std::vector<Option> inputOptions(InputArguments& arguments, bool input_required) {
  InputOptions& options = arguments.options;
  Option input =
      textOption("INPUT", "INPUT", "A file, numbered files (frame_####.vtk) or a built-in scene",
                 arguments.name);
  input.required = input_required;
  return joinOptions({
      {input,
       numberOption("--samples", "N",
                    "Samples along the longest side (128 for scenes; particles choose their own)",
                    options.samples, 2, kMostSamples),
       numberOption("--iso", "X", "The level of the surface", options.level),
       choiceOption("--inside",
                    "Which side of the level is solid (above, unless the level is chosen)",
                    options.inside, {{"above", Inside::kAbove}, {"below", Inside::kBelow}}),
       numberOption("--time", "T", "Seconds into a scene's motion", options.time),
       numberOption("--frame", "K", "The frame, counted from 0", arguments.frame, 0),
       numberOption("--fps", "F", "Frames a second of a moving scene (30)", options.fps, 1e-3, 1e6),
       numberOption("--radius", "r", "Radius of a lone particle's surface", options.radius, 1e-30,
                    1e30),
       flagOption("--open", "Leave off the caps at the border of the grid", options.open)},
      readOptions(options.read),
  });
}

std::vector<Option> backendOptions(MesherOptions& options) {
  return {
      choiceOption("--backend", "Where to mesh (auto)", options.backend,
                   {{"auto", Backend::kAuto}, {"cuda", Backend::kCuda}, {"cpu", Backend::kCpu}}),
      numberOption("--threads", "N", "CPU threads (0, which is every core)", options.threads, 0,
                   4096),
  };
}

Option jsonOption(bool& json) {
  return flagOption("--json", "Print one JSON object on standard output, and nothing else", json);
}

Backend resolveBackend(Backend asked) {
  if (asked == Backend::kCpu) return asked;
  const BackendStatus cuda = backendStatus(Backend::kCuda);
  if (cuda.available) return Backend::kCuda;
  if (asked == Backend::kCuda) {
    throw Error(Error::Kind::kDevice, "cannot use CUDA: " + cuda.description);
  }
  printNote("using the CPU: " + cuda.description);
  return Backend::kCpu;
}

const char* backendName(Backend backend) {
  return backend == Backend::kCuda ? "cuda" : backend == Backend::kCpu ? "cpu" : "auto";
}

const char* insideName(Inside inside) {
  return inside == Inside::kAbove ? "above" : "below";
}

const char* sampleTypeName(SampleType type) {
  return kTypes.at(static_cast<std::size_t>(type));
}

void printRemarks(const LoadedFrame& frame) {
  for (const std::string& warning : frame.warnings) printWarning(warning);
  for (const std::string& choice : frame.choices) printNote(choice);
}

}  // namespace metamarch
