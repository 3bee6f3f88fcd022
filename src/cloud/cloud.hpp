// What both back ends do for particles before, or in place of, their own search for a level: list
// the blocks that the particles reach, and find the surface of a fluid or a molecule.
#pragma once

#include <variant>

#include "cloud/workspace.hpp"

namespace metamarch::cloud {

class Cloud {
 public:
  explicit Cloud(Processor& processor) : processor_(processor), work_(processor) {}

  struct Prepared {
    Job job;            ///< Its lattice may list its blocks, until the next call.
    Progress progress;  ///< For what is left to do.
    double milliseconds;
  };

  /// Any job may be handed in. The time is only taken if it is `timed`.
  Prepared prepare(const Job& planned, const Progress& progress, bool timed);

  /// As sheet::Processor::findLevel, for a job that was prepared and is not of blobs.
  void findLevel(const Job& job, const Progress& progress, const sheet::ReserveLevel& reserve);

  std::size_t workingBytes() const { return work_.bytes(); }

 private:
  /// It leaves the lattice as it is if there would be too many keys to sort.
  template <class Reach>
  void listBlocks(const Reach& reach, Index count, Lattice& lattice);

  template <class Field>
  Candidates cull(const Field& field, const Lattice& lattice);

  template <class Field>
  void find(Field field, const Job& job, const sheet::ReserveLevel& reserve);

  template <class Field>
  void carry(const Field& field, const Job& job, const sheet::LevelArrays& out, const Site* sites,
             std::size_t count);

  Processor& processor_;
  Workspace work_;
  std::variant<FluidField, MoleculeField> field_;
};

}  // namespace metamarch::cloud
