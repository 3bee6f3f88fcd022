// Looking at data in host memory, and choosing whatever a user leaves open. A later release may
// choose better: to pin a mesh down, give the values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "metamarch/mesher.hpp"

namespace metamarch {

/// Why a value was chosen.
enum class Reason {
  // A level
  kLabels,         ///< It parts a mask or labels from their background.
  kSpeck,          ///< It is half way up a small object that stands out of noise.
  kAboveNoise,     ///< The values crowd round zero, as in a density map or an orbital.
  kSignChange,     ///< The values change sign, as in a distance field.
  kHighestValues,  ///< The peaks are so sharp that a split would show only them.
  kHistogram,      ///< It splits the values into two classes.
  kMidRange,       ///< Nearly all the values are equal.
  // A side
  kSurrounded,  ///< The other side's values surround it.
  // A radius or a cell
  kParticleSpacing,
  kParticleRadius,
  kSameInEveryFrame,
  // A back end
  kSmallJob,  ///< The CPU is done before CUDA would have started and copied the data.
  kLargeJob,
  kOnDevice,  ///< The source is in the GPU's memory.
  kNoGpu,     ///< backendStatus says why.
  // Labels, smoothing, and what goes with a field of both signs
  kFlatRegions,    ///< The values are whole numbers in flat regions.
  kSegmentation,   ///< The file names its segments.
  kVoxelSteps,     ///< A mask or labels would show the steps of their voxels.
  kOrbital,        ///< The values form smooth lobes of both signs.
  kBand,           ///< It is a distance field that is known only near its surface.
  kBehindSurface,  ///< That side lies behind the surface of such a field.
  // More for a level
  kProbability,      ///< The values pile up at 0 and at 1.
  kBrightStructure,  ///< It leaves out a block of tissue, and keeps what stands out within it.
  // A surface for particles, and what goes with a fluid
  kAtoms,        ///< The file says that they are atoms.
  kEvenSpacing,  ///< They are evenly spaced, as in a simulated liquid.
  kRestSpacing,  ///< It is half their spacing, so that the liquid has their volume.
  kGrain,        ///< The particles would show as bumps.
  kVelocity,     ///< A renderer needs it for motion blur.
};

/// A clause for a user, such as "it parts the labels from their background".
const char* explain(Reason reason);

template <class Value>
struct Choice {
  Value value{};
  Reason reason{};
  bool operator==(const Choice&) const = default;
};

/// A level that parts the object from its background, with few enough digits to be typed back in.
Choice<double> chooseLevel(const Volume& volume, Inside inside = Inside::kAbove);

/// Inside::kBelow if the values above the level surround the rest, as in a distance field. Nothing
/// if the usual side will do.
std::optional<Choice<Inside>> chooseInside(const Volume& volume, double level);

/// Every label, if the volume is a label map, or a mask of whole numbers on a background of 0.
std::optional<Choice<Labels>> chooseLabels(const Volume& volume);

/// For blobs, a radius at which particles join their neighbours in one surface. For a fluid, half
/// their spacing.
Choice<double> chooseRadius(const Particles& particles,
                            ParticleSurface surface = ParticleSurface::kBlobs);

/// A cell that resolves the particles' radii. It does not depend on where a few strays are.
Choice<double> chooseCell(const Particles& particles,
                          ParticleSurface surface = ParticleSurface::kBlobs);

/// The back end on which a new mesher makes `meshes` like this one soonest, into host memory and
/// with `threads` as in MesherOptions. It starts CUDA only if that would win.
Choice<Backend> chooseBackend(const Source& source, const MeshOptions& options,
                              std::size_t meshes = 1, int threads = 0);

struct ValueRange {
  double min = 0;
  double max = 0;
};

/// Of the finite values, after scaling, if there are any.
std::optional<ValueRange> rangeOf(const Volume& volume);

/// Counts the finite values, after scaling, in equal bins from `min` to `max`.
struct Histogram {
  double min = 0;
  double max = 0;
  std::vector<std::uint64_t> counts;  ///< Empty if no value is finite.
};

Histogram histogramOf(const Volume& volume, int bins = 256);

/// A label that a volume holds, and how many samples have it.
struct LabelCount {
  Segment segment{};
  std::uint64_t voxels = 0;
  bool operator==(const LabelCount&) const = default;
};

/// The labels of all its layers, in the order of a mesh's parts, with the name and colour of any
/// that is among `segments`. Throws Error unless every value is a whole number or NaN.
std::vector<LabelCount> countLabels(const Volume& volume,
                                    const std::vector<Segment>& segments = {});

/// The box of the particles' centres, in world coordinates.
Box boxOfCentres(const Particles& particles);

}  // namespace metamarch
