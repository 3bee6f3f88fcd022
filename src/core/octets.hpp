// One more level of bounds, within a brick of solids. Its 8 x 8 x 8 samples are 4 x 4 x 4 octets
// of 2 x 2 x 2, and the field is first bounded round the middle of each. That gives two things:
//
//  - Most octets are wholly inside or outside, so their samples need not be evaluated.
//  - The rest, and the crossings, only need the steps that matter close to the surface.
#pragma once

#include <cstring>

#include "core/brick.hpp"
#include "core/pruning.hpp"

namespace metamarch {

inline constexpr int kOctetsInBrick = 64;
inline constexpr int kOctetSamples = 8;

/// From an octet's middle to its samples, and to the middles of the edges that leave it, in cells.
inline constexpr float kToOctetSamples = 0.867F;
inline constexpr float kToOctetEdges = 1.226F;

/// Each octet's inside bits, with x fastest, both for octets and within one.
struct alignas(8) OctetBits {
  std::uint8_t octets[kOctetsInBrick];

  /// Rows 2 j and 2 j + 1 of layer z, in their places in that layer.
  METAMARCH_HD Bits rowPair(int j, int z) const {
    std::uint32_t four = 0;
    memcpy(&four, octets + 4 * (j + 4 * (z / 2)), sizeof four);
    four >>= 4 * (z % 2);
    // The product moves the low two bits of each byte together, into the top byte.
    const auto row = [](std::uint32_t bytes) { return (bytes & 0x03030303U) * 0x01041040U >> 24; };
    return Bits{row(four) | row(four >> 2) << 8} << 16 * j;
  }
};

/// A backward pass like the Pruner's, which leaves one list for several children together.
///
/// That is not the union of their own lists. Where a later solid overrides the result so far, that
/// result need not be exact, but it must stay out of the way. So a cut that is kept for one child
/// may have to keep what it cuts, and each child has two needs: that the result be no lower than
/// the true one, and no higher. With both it is exact, and so is its colour.
class Narrower {
 public:
  struct Need {
    Bits no_lower;
    Bits no_higher;

    METAMARCH_HD Need negatedIf(bool negate) const {
      return negate ? Need{no_higher, no_lower} : *this;
    }
  };
  struct Group {
    Need before;
    bool kept;
  };

  METAMARCH_HD Narrower(Bits children, Group (&stack)[kMaxOpenGroups])
      : need_{children, children}, groups_(stack) {}

  /// It must see a list's items from last to first.
  METAMARCH_HD bool keeps(Entry entry, Bits matters, Bits overrides) {
    if ((entry & kOpens) != 0) {
      --groups_;
      need_ = groups_->before;
      return groups_->kept;
    }
    // With the signs of core/tape.hpp, every step is a minimum, and leaving it out raises that.
    const Need need = need_.negatedIf((entry & kCuts) != 0);
    const Bits wanted = need.no_higher & matters;
    const Bits rest = (entry & kKeepsColor) != 0 ? need.no_higher : need.no_higher & ~overrides;
    need_ = rest == 0 ? Need{} : Need{need.no_lower, rest}.negatedIf((entry & kCuts) != 0);
    if ((entry & kCloses) != 0) {
      *groups_++ = {need_, wanted != 0};
      const Bits any = need.no_lower | wanted;
      need_ = wanted == 0 ? Need{}
              : (entry & kHollows) != 0
                  ? Need{any, any}
                  : Need{need.no_lower, wanted}.negatedIf((entry & kIntersects) != 0);
    }
    return wanted != 0;
  }

 private:
  Need need_;
  Group* groups_;
};

}  // namespace metamarch
