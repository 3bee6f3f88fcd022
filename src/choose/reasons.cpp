#include "metamarch/choose.hpp"

namespace metamarch {

const char* explain(Reason reason) {
  // clang-format off
  switch (reason) {
    case Reason::kLabels: return "it parts the labels from their background";
    case Reason::kSpeck: return "it is half way up a small object that stands out of the noise";
    case Reason::kAboveNoise: return "it stands clear of the values that crowd round zero";
    case Reason::kSignChange: return "the values change sign there, as in a distance field";
    case Reason::kHighestValues: return "it keeps the highest 3% of some very sharp peaks";
    case Reason::kHistogram: return "it splits the values' histogram in two";
    case Reason::kMidRange: return "nearly all the values are equal";
    case Reason::kSurrounded: return "the other values surround them";
    case Reason::kParticleSpacing: return "it joins particles at their spacing";
    case Reason::kParticleRadius: return "they resolve the particles' radius";
    case Reason::kSameInEveryFrame: return "what stands still then has the same vertices in every frame";
    case Reason::kSmallJob: return "it is done before a GPU would have started and got the data";
    case Reason::kLargeJob: return "the job is long enough to repay starting it";
    case Reason::kOnDevice: return "the data is already there";
    case Reason::kNoGpu: return "CUDA is not available";
    case Reason::kFlatRegions: return "the values are whole numbers in flat regions";
    case Reason::kSegmentation: return "the file is a segmentation";
    case Reason::kVoxelSteps: return "the voxels would show as steps";
    case Reason::kOrbital: return "they form lobes of both signs, as in an orbital";
    case Reason::kBand: return "it is a distance field that is known only near its surface";
    case Reason::kBehindSurface: return "they lie behind that surface";
    case Reason::kProbability: return "the values are probabilities";
    case Reason::kBrightStructure: return "it keeps what stands out of the matter that fills the grid";
    case Reason::kAtoms: return "the particles are atoms";
    case Reason::kEvenSpacing: return "the particles are evenly spaced, as in a simulated liquid";
    case Reason::kRestSpacing: return "it is half the particles' spacing, which gives the liquid their volume";
    case Reason::kGrain: return "the particles would show as bumps";
    case Reason::kVelocity: return "a renderer needs it for motion blur";
  }
  // clang-format on
  return "";
}

}  // namespace metamarch
