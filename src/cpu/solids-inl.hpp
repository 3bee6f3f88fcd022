// The maths of solids for SIMD vectors.
#if defined(METAMARCH_CPU_SOLIDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_SOLIDS_INL
#undef METAMARCH_CPU_SOLIDS_INL
#else
#define METAMARCH_CPU_SOLIDS_INL
#endif

#include "core/entry_list.hpp"
#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

#include "core/shapes-inl.hpp"
// This builds on the one above.
#include "core/fold-inl.hpp"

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
