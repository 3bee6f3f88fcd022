// Atoms as particles, with the radius and colour of their element.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/particles/column_roles.hpp"

namespace metamarch::io {

/// The atomic number for a symbol in any case, or a label such as "C12". Zero if there is none.
int atomicNumber(std::string_view label);

/// Atoms from a file's rows. They get their elements' van der Waals radii, in angstroms, and usual
/// colours, unless the file has its own or no element is known.
class Atoms {
 public:
  /// `roles` says which columns have a radius or a colour, if any do.
  explicit Atoms(ColumnRoles roles = {}, TableArrays arrays = {})
      : roles_(roles), arrays_(std::move(arrays)) {}

  /// `number` gives the value in a column of this atom's row.
  void add(const Vec3& position, int atomic_number,
           const std::function<double(std::size_t)>& number = {});

  ParsedFrame toFrame() const;

 private:
  ColumnRoles roles_;
  TableArrays arrays_;
  std::vector<std::size_t> carried_ = arrays_.columns();
  std::vector<double> table_;  ///< x, y, z, radius, red, green, blue, and those that are carried
  std::size_t unknown_ = 0;
};

/// Keeps one of each atom's alternate locations: those of its residue's first conformer.
class Conformers {
 public:
  /// For an atom that has such a `letter`. `residue` names its place in a model's chain, and `kind`
  /// is its residue's, such as "SER".
  bool keeps(const std::string& residue, std::string_view kind, std::string_view atom,
             std::string_view letter);

 private:
  struct First {
    std::string letter;
    std::string kind;
    std::set<std::string> atoms{};
  };

  std::map<std::string, First> residues_;
};

}  // namespace metamarch::io
