// The maths of solids for SIMD vectors.
#if defined(METAMARCH_CPU_SOLIDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_SOLIDS_INL
#undef METAMARCH_CPU_SOLIDS_INL
#else
#define METAMARCH_CPU_SOLIDS_INL
#endif

#include "core/entry_list.hpp"
#include "core/octets.hpp"
#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

#include "core/shapes-inl.hpp"
// This builds on the one above.
#include "core/fold-inl.hpp"

/// A list for the forward pass of core/pruning.hpp, for some vectors of children. Its masks must
/// start from zero.
struct NodeList {
  std::span<Listed> items;
  int first_child;
  std::size_t position = 0;

  HWY_INLINE bool next(Entry& entry) {
    if (position == items.size()) return false;
    entry = items[position++].entry;
    return true;
  }

  template <int Count>
  HWY_INLINE void record(const Mask (&matters)[Count], const Mask (&overrides)[Count]) {
    items[position - 1].matters |= bitsOf(matters);
    items[position - 1].overrides |= bitsOf(overrides);
  }

  HWY_INLINE void recordFirst() {
    items[position - 1].matters = items[position - 1].overrides = ~Bits{0};
  }

  template <int Count>
  HWY_INLINE Bits bitsOf(const Mask (&masks)[Count]) const {
    Bits bits = 0;
    METAMARCH_UNROLL
    for (int i = 0; i < Count; ++i) bits |= masks[i].bits() << i * kLanes;
    return bits << first_child;
  }
};

template <>
struct Nearby<SolidField> {
  std::span<const Step> all;
  std::span<const Entry> listed;

  template <bool Colored>
  HWY_NOINLINE void forEach(FieldSum<SolidField, Colored>& sum) const {
    EntryList list(listed, Colored);
    shade(all.data(), list, sum);
  }
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
