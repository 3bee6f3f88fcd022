// The ATOM and HETATM records of PDB files (wwPDB format 3.3). Each model is a frame, and is parsed
// only when it is asked for, so a long trajectory opens quickly. In a biological assembly the
// models are the subunits of one molecule.
#include <algorithm>

#include "base/text.hpp"
#include "io/failure.hpp"
#include "io/limits.hpp"
#include "io/particles/atoms.hpp"
#include "io/reader.hpp"
#include "io/text.hpp"
#include "io/volume/data_files.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kCoordinatesEnd = 54;

/// Columns are counted from 1, and include both ends, as in the specification.
std::string_view columns(std::string_view line, std::size_t first, std::size_t last) {
  return line.substr(std::min(first - 1, line.size()), last - first + 1);
}

bool isAtom(std::string_view line) {
  const std::string record = lowerCase(line.substr(0, 6));
  return record.starts_with("atom") || record == "hetatm";
}

/// Some programs part frames with END alone.
bool endsModel(std::string_view line) {
  return isOneOf(lowerCase(trim(line.substr(0, 6))), "model endmdl end");
}

int elementOf(std::string_view line) {
  if (const int number = atomicNumber(columns(line, 77, 78))) return number;
  // Without that column, a two-letter element starts its name one column early. So do long names,
  // and all names in some files. So where the letters could also be an organic atom and its place,
  // as CA is, that is believed only of hetero atoms and lone ions.
  const std::string_view name = columns(line, 13, 16);
  const bool hetero = lowerCase(line.substr(0, 1)) == "h";
  const bool ion = trim(name) == trim(columns(line, 18, 21));
  if (ion && atomicNumber(name) != 0) return atomicNumber(name);
  const std::string pair = lowerCase(name.substr(0, 2));
  const bool plain = !isOneOf(pair.substr(0, 1), "c d h n o p s") ||
                     isOneOf(pair, "cl cr cu ni pd pt se si sm sn sr");
  if ((hetero || plain) && name[0] != ' ' && (name[0] != 'H' || name[3] == ' ')) {
    if (const int number = atomicNumber(name.substr(0, 2))) return number;
  }
  const std::size_t letter = name.find_first_not_of(" 0123456789");
  return letter == std::string_view::npos ? 0 : atomicNumber(name.substr(letter, 1));
}

/// With `whole`, the models that follow it too.
ParsedFrame readModel(Lines lines, bool whole) {
  Atoms atoms;
  Conformers conformers;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (!whole && endsModel(*line)) break;
    if (endsModel(*line)) conformers = {};
    if (!isAtom(*line)) continue;
    if (line->size() < kCoordinatesEnd) lines.fail("the file has changed since it was opened");
    if (const std::string_view letter = columns(*line, 17, 17);
        letter != " " &&
        !conformers.keeps(std::string(columns(*line, 22, 27)), columns(*line, 18, 20),
                          columns(*line, 13, 16), letter)) {
      continue;
    }
    Vec3 position{};
    for (std::size_t i = 0; i < 3; ++i) {
      const std::string_view text = columns(*line, 31 + 8 * i, 38 + 8 * i);
      const std::optional<double> value = toNumber(trim(text));
      if (!value) lines.fail("the coordinate " + quote(text) + " is not a number");
      position[i] = *value;
    }
    atoms.add(position, elementOf(*line));
  }
  ParsedFrame frame = atoms.toFrame();
  frame.units = "angstrom";
  return frame;
}

}  // namespace

bool isAssemblyName(std::string_view extension) {
  return extension.size() > 4 && extension.starts_with(".pdb") &&
         std::ranges::all_of(extension.substr(4), isDigit);
}

Reader openPdb(const OpenFile& file) {
  std::vector<Lines> models;
  bool in_model = false;
  bool needs_end = false;
  std::size_t shortest = std::string_view::npos;
  Lines lines(file.bytes.view());
  for (Lines before = lines; const auto line = lines.next(); before = lines) {
    if (endsModel(*line)) {
      in_model = false;
      needs_end = lowerCase(*line).starts_with("model");
    }
    if (!isAtom(*line)) continue;
    const bool unfinished =
        line->end() == file.bytes.view().end() && !models.empty() && line->size() + 4 < shortest;
    if (line->size() < kCoordinatesEnd || unfinished) {
      lines.fail("truncated: the atom's record is cut short");
    }
    shortest = std::min(shortest, trim(*line).size());
    if (!in_model) models.push_back(before);
    checkLimit(models.size(), kMaxFrames, "frames");
    in_model = true;
  }
  if (models.empty()) fail("there are no ATOM or HETATM records");
  if (needs_end && models.size() > 1) fail("truncated: the last MODEL has no ENDMDL");
  const bool assembly = isAssemblyName(extensionOf(withoutGz(file.path)));
  const std::size_t frames = assembly ? 1 : models.size();
  return {frames, [assembly, bytes = file.bytes, models = std::move(models)](std::size_t frame) {
            bytes.checkUnchanged();
            return readModel(models[frame], assembly);
          }};
}

}  // namespace metamarch::io
