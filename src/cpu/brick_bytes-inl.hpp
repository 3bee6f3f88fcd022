// From a brick's bits to a byte for each of its samples or cells, a vector of them at a time.
#if defined(METAMARCH_CPU_BRICK_BYTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_BRICK_BYTES_INL
#undef METAMARCH_CPU_BRICK_BYTES_INL
#else
#define METAMARCH_CPU_BRICK_BYTES_INL
#endif

#include "core/brick.hpp"
#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

/// Transposes a few layers of bits: byte i gets, in its bit n, bit first + i of word n. Each word
/// serves as the mask of one addition.
template <int Count>
HWY_INLINE auto bytesOfLayers(const Bits (&words)[Count], int first) {
  const Tag<std::uint8_t> tag;
  auto bytes = hn::Zero(tag);
  METAMARCH_UNROLL
  for (int n = 0; n < Count; ++n) {
    const Bits bits = words[n] >> first;
    const auto mask = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
    const auto bit = hn::Set(tag, static_cast<std::uint8_t>(1 << n));
    bytes = hn::IfThenElse(mask, hn::Add(bytes, bit), bytes);
  }
  return bytes;
}

/// The marching-cubes case of every cell: the corners of the square below it, then those above.
class CellCases {
 public:
  HWY_INLINE explicit CellCases(const BrickBits& bits) {
    for (int first = 0; first < 64; first += kLaneCount<std::uint8_t>) {
      const auto squares = [&](Bits layer) HWY_ATTR {
        return bytesOfLayers({layer, layer >> 1, layer >> 8, layer >> 9}, first);
      };
      auto below = squares(bits.layers[0]);
      METAMARCH_UNROLL
      for (int z = 0; z < kBrickCells; ++z) {
        const auto above = squares(bits.layers[z + 1]);
        hn::Store(below | hn::ShiftLeft<4>(above), Tag<std::uint8_t>{}, cases_ + 64 * z + first);
        below = above;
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
