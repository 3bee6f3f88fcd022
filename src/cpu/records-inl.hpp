// Moves small records between arrays and SIMD vectors. A vector's worth is always read or written.
#if defined(METAMARCH_CPU_RECORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef METAMARCH_CPU_RECORDS_INL
#undef METAMARCH_CPU_RECORDS_INL
#else
#define METAMARCH_CPU_RECORDS_INL
#endif

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace metamarch::cpu::HWY_NAMESPACE {

HWY_INLINE Integers integers(int value) {
  return hn::Set(Tag<std::int32_t>{}, value);
}

HWY_INLINE Integers loadIntegers(const void* from) {
  return hn::LoadU(Tag<std::int32_t>{}, static_cast<const std::int32_t*>(from));
}

HWY_INLINE Integers select(Mask mask, Integers a, Integers b) {
  return hn::IfThenElse(hn::RebindMask(Tag<std::int32_t>{}, mask.raw), a, b);
}

/// The first samples of the edges or cells with these ids, in the brick that starts at `first`.
HWY_INLINE Triple samplesOf(Int3 first, const std::int32_t* ids) {
  const Integers id = loadIntegers(ids);
  return plus(sampleAt(first), {bitField<0>(id, 3), bitField<3>(id, 3), bitField<6>(id, 3)});
}

HWY_INLINE void storeVectors(Triple vectors, Vec3f* to) {
  hn::StoreInterleaved3(vectors.x.raw, vectors.y.raw, vectors.z.raw, Tag<float>{}, to->data());
}

/// Copies exactly `records`. For so few, memcpy and `rep movs` spend most of their time starting.
template <class Record>
HWY_INLINE void copyRecords(const void* batch, std::size_t records, Record* to) {
  static_assert(sizeof(Record) % sizeof(std::uint32_t) == 0);
  const Tag<std::uint32_t> tag;
  auto* out = reinterpret_cast<std::uint32_t*>(to);
  const auto* from = static_cast<const std::uint32_t*>(batch);
  const std::size_t count = records * sizeof(Record) / sizeof(std::uint32_t);
  if (count < kLanes) return hn::SafeCopyN(count, tag, from, out);
  for (std::size_t i = 0; i + kLanes < count; i += kLanes) {
    hn::StoreU(hn::LoadU(tag, from + i), tag, out + i);
    asm("");  // Or the compiler makes a memcpy of it again.
  }
  hn::StoreU(hn::LoadU(tag, from + count - kLanes), tag, out + count - kLanes);
}

/// Asks for as many items as these, but those that a patch some way ahead will use.
template <class Item>
HWY_INLINE void prefetchAhead(const Item* from, std::size_t count, std::size_t bytes_ahead = 4096) {
  for (std::size_t byte = 0; byte < count * sizeof(Item); byte += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(from) + bytes_ahead + byte);
  }
}

/// Records of three floats and one more word.
struct Records {
  Triple xyz;
  Real last;

  template <class Record>
  static HWY_INLINE Records load(const Record* from) {
    static_assert(sizeof(Record) == 4 * sizeof(float));
    Records r;
    hn::LoadInterleaved4(Tag<float>{}, reinterpret_cast<const float*>(from), r.xyz.x.raw,
                         r.xyz.y.raw, r.xyz.z.raw, r.last.raw);
    return r;
  }

  static HWY_INLINE Records of(Triple xyz, Integers word) {
    return {xyz, hn::BitCast(Tag<float>{}, word)};
  }

  HWY_INLINE Integers word() const { return hn::BitCast(Tag<std::int32_t>{}, last.raw); }

  template <class Record>
  HWY_INLINE void store(Record* to) const {
    hn::StoreInterleaved4(xyz.x.raw, xyz.y.raw, xyz.z.raw, last.raw, Tag<float>{},
                          reinterpret_cast<float*>(to));
  }
};

}  // namespace metamarch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
