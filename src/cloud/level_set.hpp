// Finds where a field changes sign, as the seeds and crossings of a sheet. A Field has:
//
//   sidesIn(first)                Whether the brick from that sample may have samples inside, and
//                                 whether outside.
//   Local, load(team, local, brick, first)
//                                 What a team keeps at hand for one of the bricks that are left.
//   layer(team, local, first, z)  The inside bits of a layer of that brick.
//   at(local, point)              A Reading at a point on one of its crossed edges.
//   blend(site, particles)        A colour or an attribute at a crossing.
//
// Samples and points are in the field's coordinates, and the field is positive inside. What it
// gives must not depend on the brick that asks.
#pragma once

#include "cloud/lists.hpp"
#include "sheet/fill_patches.hpp"

namespace metamarch::cloud {

struct Sides {
  bool inside;
  bool outside;
};

struct Reading {
  float value;
  Triple gradient;
  Index nearest;  ///< A point, if the field knows which is nearest.
};

/// A crossing, to which colours and attributes are carried.
struct alignas(16) Site {
  Float3 at;
  Index nearest;
};

/// For each block, the bricks that the surface may cross.
template <class Field>
struct CullBricks {
  struct Scratch {};

  Field field;
  Lattice lattice;
  Bits* masks;
  Tally* firsts;

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch&, Index index) const {
    const Int3 block = lattice.blockAt(index);
    const Bits mask = team.vote([&](int brick) {
      const Int3 first = lattice.firstSample(brickAt(block, brick));
      const Sides sides = field.sidesIn(lattice.inField(first));
      return lattice.mayCross(first, kBrickSamples, sides.inside, sides.outside);
    });
    if (team.lane() != 0) return;
    masks[index] = mask;
    firsts[index] = {static_cast<std::uint64_t>(countBits(mask)), 0};
  }
};

/// The bricks that culling has left, in the order of the output.
struct Candidates {
  const Bits* masks;    ///< For each block.
  const Tally* firsts;  ///< Each block's first candidate.
  sheet::Seed* bricks;
  Index count;
};

struct ListCandidates {
  Candidates candidates;
  Lattice lattice;

  METAMARCH_HD void operator()(Index index) const {
    sheet::Seed* next = candidates.bricks + candidates.firsts[index].first;
    for (Bits rest = candidates.masks[index]; rest != 0; rest &= rest - 1) {
      (next++)->brick = brickAt(lattice.blockAt(index), lowestBit(rest));
    }
  }
};

/// Gives each candidate its inside bits, and counts it as a seed if it has any surface.
template <class Field>
struct ClassifyBricks {
  using Scratch = typename Field::Local;

  Field field;
  Lattice lattice;
  sheet::Seed* bricks;
  Tally* counts;  ///< Of seeds and of crossings.

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch& local, Index index) const {
    const Int3 first = lattice.firstSample(bricks[index].brick);
    field.load(team, local, index, lattice.inField(first));
    Bits lower = 0;
    Bits cells = 0;
    std::uint64_t crossings = 0;
    for (int z = 0; z < kBrickSamples; ++z) {
      const Bits upper =
          field.layer(team, local, lattice.inField(first), z) & samplesInGrid(lattice, first, z);
      if (team.lane() == 0) bricks[index].bits.layers[z] = upper;
      if (z > 0) {
        const LayerCrossings found = findCrossings(lattice, first, z - 1, lower, upper);
        crossings += found.vertexCount();
        cells |= found.cells;
      }
      lower = upper;
    }
    if (team.lane() == 0) counts[index] = {crossings != 0 || cells != 0 ? 1U : 0U, crossings};
  }
};

struct MarkSeeds {
  Candidates candidates;
  const Tally* firsts;  ///< Each candidate's seed and first crossing.
  sheet::BlockSeeds* blocks;

  METAMARCH_HD void operator()(Index index) const {
    const Tally* own = firsts + candidates.firsts[index].first;
    sheet::BlockSeeds block{0, static_cast<Index>(own->first)};
    for (Bits rest = candidates.masks[index]; rest != 0; rest &= rest - 1, ++own) {
      if (own[1].first != own[0].first) block.bricks |= Bits{1} << lowestBit(rest);
    }
    blocks[index] = block;
  }
};

/// Writes each seed, and the root of the field on each of its crossed edges.
template <class Field>
struct PlaceCrossings {
  struct Scratch {
    typename Field::Local local;
    std::uint16_t ids[sheet::kMostInPatch];
  };

  Field field;
  Setting setting;
  const sheet::Seed* bricks;
  const Tally* firsts;
  sheet::Seed* seeds;
  Hermite* crossings;
  Site* sites;  ///< Or null.

  template <class Team>
  METAMARCH_HD void operator()(Team& team, Scratch& scratch, Index index) const {
    const Tally start = firsts[index];
    if (firsts[index + 1].first == start.first) return;
    const sheet::Seed& seed = bricks[index];
    if (team.lane() == 0) seeds[start.first] = {seed.bits, seed.brick};  // Without its padding.
    const Lattice& lattice = setting.lattice;
    const Int3 first = lattice.firstSample(seed.brick);
    const int count = listEdges(team, seed.bits, first, scratch.ids);
    field.load(team, scratch.local, index, lattice.inField(first));
    for (int i = team.lane(); i < count; i += Team::kLanes) {
      const int id = scratch.ids[i];
      const scalar::Edge edge =
          scalar::directedEdge(lattice.dims, scalar::sampleAt(first + edgeSample(id)),
                               static_cast<float>(edgeAxisOf(id)), startsInside(seed.bits, id));
      place(scratch.local, scalar::inField(lattice, edge), start.second + i);
    }
  }

 private:
  template <class Team>
  METAMARCH_HD int listEdges(Team& team, const BrickBits& bits, Int3 first,
                             std::uint16_t* ids) const {
    team.sync();
    int count = 0;
    for (int z = 0; z < kBrickCells; ++z) {
      const LayerCrossings found =
          findCrossings(setting.lattice, first, z, bits.layers[z], bits.layers[z + 1]);
      METAMARCH_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const Bits edges = found.edges[axis];
        if constexpr (Team::kLanes == 1) {
          std::uint16_t* next = ids + count;
          for (Bits rest = edges; rest != 0; rest &= rest - 1)
            *next++ = static_cast<std::uint16_t>(edgeId(lowestBit(rest), z, axis));
        } else {
          for (int bit = team.lane(); bit < 64; bit += Team::kLanes) {
            if (hasBit(edges, bit))
              ids[count + countBits(edges & lowBits(bit))] = edgeId(bit, z, axis);
          }
        }
        count += countBits(edges);
      }
    }
    team.sync();
    return count;
  }

  METAMARCH_HD void place(const typename Field::Local& local, const scalar::Edge& edge,
                          std::size_t crossing) const {
    constexpr int kMostSteps = 10;
    scalar::RootSearch search{};
    Reading reading{};
    for (int step = 1; step <= kMostSteps; ++step) {
      search.along = search.next;
      reading = field.at(local, search.point(edge));
      const bool done = search.update<Field>(edge, setting.level, reading.value, reading.gradient);
      if (done && step > 1) break;
    }
    const float depth = scalar::vertexDistance(setting.placement, edge, search.next);
    const Triple normal = scalar::vertexNormal(setting.placement, edge, reading.gradient);
    crossings[crossing] = {{normal.x, normal.y, normal.z}, depth};
    if (sites == nullptr) return;
    const Triple at = scalar::mulAdd(edge.step, depth, edge.inside);
    sites[crossing] = {{at.x, at.y, at.z}, reading.nearest};
  }
};

/// Gives each crossing its colour, or its value of one attribute.
template <class Field>
struct Carry {
  Field field;
  ParticleSource particles;
  const Site* sites;
  Color* colors;
  float* values;

  METAMARCH_HD void operator()(Index index) const {
    const Triple value = field.blend(sites[index], particles);
    if (colors != nullptr) {
      colors[index] = scalar::srgbColor(value);
      return;
    }
    float* to = values + std::size_t{index} * particles.components;
    to[0] = value.x;
    if (particles.components == 1) return;
    to[1] = value.y;
    to[2] = value.z;
  }
};

}  // namespace metamarch::cloud
