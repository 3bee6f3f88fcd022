// SIMD vectors with the operations that the shared maths in src/core expects, and that maths
// itself. Highway includes this once for each instruction set, and picks one at run time.
#if defined(METAMARCH_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_LANES_INL
#undef METAMARCH_CPU_LANES_INL
#else
#define METAMARCH_CPU_LANES_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <span>
#include <type_traits>

#include "core/bits.hpp"
#include "core/job.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little, "bits are read across byte boundaries");

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
inline constexpr int kLaneCount = static_cast<int>(hn::MaxLanes(Tag<T>{}));

template <class T>
struct LaneMask {
  hn::Mask<Tag<T>> raw;

  HWY_INLINE LaneMask operator&&(LaneMask other) const { return {hn::And(raw, other.raw)}; }
  HWY_INLINE LaneMask operator||(LaneMask other) const { return {hn::Or(raw, other.raw)}; }
  HWY_INLINE LaneMask operator!() const { return {hn::Not(raw)}; }

  /// Lane i in bit i.
  HWY_INLINE Bits bits() const {
    std::uint8_t bytes[sizeof(Bits)] = {};
    hn::StoreMaskBits(Tag<T>{}, raw, bytes);
    return std::bit_cast<Bits>(bytes);
  }
};

template <class T>
struct Lanes {
  hn::Vec<Tag<T>> raw;

  Lanes() = default;
  HWY_INLINE Lanes(T value) : raw(hn::Set(Tag<T>{}, value)) {}
  HWY_INLINE Lanes(hn::Vec<Tag<T>> vector) : raw(vector) {}

  static HWY_INLINE Lanes load(const T* from) { return hn::LoadU(Tag<T>{}, from); }

  HWY_INLINE LaneMask<T> operator<(Lanes other) const { return {hn::Lt(raw, other.raw)}; }
  HWY_INLINE LaneMask<T> operator>(Lanes other) const { return other < *this; }
  HWY_INLINE LaneMask<T> operator>=(Lanes other) const { return other <= *this; }
  HWY_INLINE LaneMask<T> operator==(Lanes other) const { return {hn::Eq(raw, other.raw)}; }
  HWY_INLINE LaneMask<T> operator<=(Lanes other) const {
    if constexpr (std::is_integral_v<T>) {
      return !(other < *this);
    } else {
      return {hn::Le(raw, other.raw)};
    }
  }
};

using Real = Lanes<float>;
using Mask = LaneMask<float>;
inline constexpr int kLanes = kLaneCount<float>;

HWY_INLINE Real operator+(Real a, Real b) {
  return hn::Add(a.raw, b.raw);
}
HWY_INLINE Real operator-(Real a, Real b) {
  return hn::Sub(a.raw, b.raw);
}
HWY_INLINE Real operator*(Real a, Real b) {
  return hn::Mul(a.raw, b.raw);
}
HWY_INLINE Real operator/(Real a, Real b) {
  return hn::Div(a.raw, b.raw);
}
HWY_INLINE Real mulAdd(Real a, Real b, Real c) {
  return hn::MulAdd(a.raw, b.raw, c.raw);
}
HWY_INLINE Real negMulAdd(Real a, Real b, Real c) {
  return hn::NegMulAdd(a.raw, b.raw, c.raw);
}
HWY_INLINE Real minOf(Real a, Real b) {
  return hn::Min(a.raw, b.raw);
}
HWY_INLINE Real maxOf(Real a, Real b) {
  return hn::Max(a.raw, b.raw);
}
HWY_INLINE Real absOf(Real a) {
  return hn::Abs(a.raw);
}
HWY_INLINE Real squareRoot(Real a) {
  return hn::Sqrt(a.raw);
}
HWY_INLINE Real reciprocal(Real a) {
  return 1.0F / a;
}
HWY_INLINE Real inverseRoot(Real a) {
  return 1.0F / squareRoot(a);
}
HWY_INLINE Real zeroIfNegative(Real a) {
  return maxOf(a, 0.0F);
}
HWY_INLINE Real select(Mask mask, Real a, Real b) {
  return hn::IfThenElse(mask.raw, a.raw, b.raw);
}
HWY_INLINE bool inAllLanes(Mask mask) {
  return hn::AllTrue(Tag<float>{}, mask.raw);
}
HWY_INLINE bool inOwnLanes(Mask mask) {
  return !hn::AllFalse(Tag<float>{}, mask.raw);
}

using Integers = hn::Vec<Tag<std::int32_t>>;

/// `width` bits of each lane, from bit `Shift` up.
template <int Shift>
HWY_INLINE Real bitField(Integers numbers, int width) {
  const Integers mask = hn::Set(Tag<std::int32_t>{}, (1 << width) - 1);
  return hn::ConvertTo(Tag<float>{}, hn::And(hn::ShiftRight<Shift>(numbers), mask));
}

/// first, first + 1, ...
HWY_INLINE Integers countingFrom(int first) {
  return hn::Add(hn::Iota(Tag<std::int32_t>{}, 0), hn::Set(Tag<std::int32_t>{}, first));
}

#include "core/field-inl.hpp"
// These two build on the one above.
#include "core/bounds-inl.hpp"
#include "core/vertex-inl.hpp"

/// What the samples of up to 64 cubes may be.
struct Verdicts {
  Bits inside = 0;
  Bits outside = 0;

  HWY_INLINE void add(const Interval& values, const Level& level, int first_cube) {
    inside |= values.mayBeInside(level).bits() << first_cube;
    outside |= values.mayBeOutside(level).bits() << first_cube;
  }

  /// Of 4 x 4 x 4 cubes with this many `samples` a side, those that the surface may cross.
  HWY_INLINE Bits crossed(const Lattice& lattice, Int3 first, int samples) const {
    if (lattice.hasCube(first, kBlockBricks * (samples - 1) + 1)) return inside & outside;
    Bits cubes = 0;
    for (int i = 0; i < kBricksInBlock; ++i) {
      cubes |= Bits{lattice.mayCross(first + brickAt({}, i) * (samples - 1), samples,
                                     hasBit(inside, i), hasBit(outside, i))}
               << i;
    }
    return cubes;
  }
};

/// Cubes `first_cube` and up of an array that is 2^Log2 cubes a side and starts at sample `first`.
template <int Log2>
HWY_INLINE Cube cubesOf(Int3 first, int spacing, int samples, int first_cube) {
  const Integers cube = countingFrom(first_cube);
  const Triple at{bitField<0>(cube, Log2), bitField<Log2>(cube, Log2),
                  bitField<2 * Log2>(cube, Log2)};
  return Cube::at(mulAdd(at, static_cast<float>(spacing), sampleAt(first)), samples);
}

/// The elements that may add to the field somewhere: those listed, or all of an unbounded field.
template <class Field>
struct Nearby {
  std::span<const typename Field::Element> all;
  std::span<const std::uint32_t> listed;

  template <class Sum>
  HWY_INLINE void forEach(Sum& sum) const {
    if constexpr (Field::kBounded) {
      for (const std::uint32_t index : listed) sum(all[index]);
    } else {
      for (const auto& element : all) sum(element);
    }
  }
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
