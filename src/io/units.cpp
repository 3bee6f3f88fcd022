#include "io/units.hpp"

#include <utility>

#include "io/text.hpp"

namespace metamarch {

std::optional<double> millimetresIn(const std::string& unit) {
  constexpr std::pair<const char*, double> kUnits[] = {
      {"mm millimeter millimeters millimetre millimetres", 1},
      {"cm centimeter centimeters centimetre centimetres", 10},
      {"m meter meters metre metres", 1000},
      {"km", 1e6},
      {"in inch inches", 25.4},
      {"ft foot feet", 304.8},
      {"um µm μm micron microns micrometer micrometers micrometre micrometres", 1e-3},
      {"nm nanometer nanometers nanometre nanometres", 1e-6},
      {"Å å angstrom angstroms", 1e-7}};
  for (const auto& [names, millimetres] : kUnits) {
    if (io::isOneOf(io::lowerCase(unit), names)) return millimetres;
  }
  return std::nullopt;
}

}  // namespace metamarch
