#include "io/particles/atoms.hpp"

#include <gemmi/elem.hpp>
#include <string>

#include "io/particles/particle_columns.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

constexpr std::size_t kWidth = 7;

/// After the Corey-Pauling-Koltun convention.
Vec3 colorOf(const gemmi::Element& element) {
  using gemmi::El;
  // clang-format off
  switch (element.elem) {
    case El::H: case El::D: return {245, 245, 245};
    case El::C: return {130, 130, 130};
    case El::N: return {50, 85, 235};
    case El::O: return {235, 35, 30};
    case El::S: case El::Se: return {245, 215, 50};
    case El::P: return {250, 140, 20};
    case El::F: case El::Cl: return {70, 215, 70};
    case El::Br: return {160, 45, 40};
    case El::I: return {135, 20, 165};
    case El::B: case El::Si: return {235, 190, 155};
    case El::He: case El::Ne: case El::Ar: case El::Kr: case El::Xe: return {110, 215, 230};
    case El::Li: case El::Na: case El::K: case El::Rb: case El::Cs: return {160, 90, 235};
    case El::Be: case El::Mg: case El::Ca: case El::Sr: case El::Ba: return {30, 140, 50};
    case El::Fe: case El::Cu: return {210, 110, 50};
    case El::Au: return {250, 200, 60};
    default: return element.is_metal() ? Vec3{170, 175, 195} : Vec3{240, 120, 190};
  }
  // clang-format on
}

}  // namespace

int atomicNumber(std::string_view label) {
  std::string symbol = lowerCase(trim(label));
  symbol = symbol.substr(0, symbol.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  if (symbol.empty() || symbol.size() > 2) return 0;
  return gemmi::Element(symbol).atomic_number();
}

void Atoms::add(const Vec3& position, int atomic_number,
                const std::function<double(std::size_t)>& number) {
  constexpr double kCarbonRadius = 1.7;
  const gemmi::Element element(atomic_number);
  const bool known = element != gemmi::El::X;
  unknown_ += !known;
  const double radius = roles_.radius ? number(*roles_.radius)
                        : known       ? element.vdw_r()
                                      : kCarbonRadius;
  Vec3 color = colorOf(element);
  for (int i = 0; roles_.color && i < 3; ++i) color[i] = number((*roles_.color)[i]);
  table_.insert(table_.end(),
                {position[0], position[1], position[2], radius, color[0], color[1], color[2]});
  for (const std::size_t column : carried_) table_.push_back(number(column));
}

bool Conformers::keeps(const std::string& residue, std::string_view kind, std::string_view atom,
                       std::string_view letter) {
  First& first =
      residues_.try_emplace(residue, First{std::string(letter), std::string(kind)}).first->second;
  // Another conformer counts only for an atom that the first has no place for.
  return kind == first.kind && (first.atoms.emplace(atom).second || letter == first.letter);
}

ParsedFrame Atoms::toFrame() const {
  const std::size_t width = kWidth + carried_.size();
  const auto column = [&](std::size_t index) { return columnOf(table_, width, index); };
  ParticleColumns columns{table_.size() / width, {column(0), column(1), column(2)}};
  columns.adopt(arrays_, [&](std::size_t i) { return column(kWidth + i); });
  const bool has_elements = unknown_ < columns.count;
  if (has_elements || roles_.radius) columns.radius = column(3);
  columns.radius_factor = roles_.radius_factor;
  if (has_elements || roles_.color) columns.color = {column(4), column(5), column(6)};
  ParsedFrame frame = particlesFrom(columns);
  if (!has_elements || roles_.radius) return frame;
  frame.units = "angstrom";
  frame.atoms = true;
  if (unknown_ > 0) {
    frame.warnings.emplace_back(std::to_string(unknown_) + " of " + std::to_string(columns.count) +
                                " atoms are of no known element, and got carbon's radius");
  }
  return frame;
}

}  // namespace metamarch::io
