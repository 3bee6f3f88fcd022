// The marching-cubes case of every cell of a brick, a vector of cells at a time.
#if defined(METAMARCH_CPU_CELL_CASES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_CELL_CASES_INL
#undef METAMARCH_CPU_CELL_CASES_INL
#else
#define METAMARCH_CPU_CELL_CASES_INL
#endif

#include "core/brick.hpp"
#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

class CellCases {
 public:
  /// A layer's bits, shifted to bring one corner of each square to the square's first sample, are a
  /// mask with a lane for each square. Four such masks give the squares' cases, and a cell's case
  /// is those of the squares below and above it.
  HWY_INLINE explicit CellCases(const BrickBits& bits) {
    const Tag<std::uint8_t> tag;
    for (int first = 0; first < 64; first += kLaneCount<std::uint8_t>) {
      auto below = hn::Zero(tag);
      METAMARCH_UNROLL
      for (int z = 0; z < kBrickSamples; ++z) {
        auto squares = hn::Zero(tag);
        METAMARCH_UNROLL
        for (int corner = 0; corner < 4; ++corner) {
          const Bits inside = bits.layers[z] >> first >> ((corner & 1) + 4 * (corner & 2));
          const auto mask = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&inside));
          const auto bit = hn::Set(tag, static_cast<std::uint8_t>(1 << corner));
          squares = hn::IfThenElse(mask, hn::Add(squares, bit), squares);
        }
        if (z > 0) {
          hn::Store(hn::Or(below, hn::ShiftLeft<4>(squares)), tag, cases_ + 64 * (z - 1) + first);
        }
        below = squares;
      }
    }
  }

  /// By the cell's id.
  HWY_INLINE std::size_t operator[](int cell) const { return cases_[cell]; }

 private:
  alignas(64) std::uint8_t cases_[64 * kBrickCells];
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
