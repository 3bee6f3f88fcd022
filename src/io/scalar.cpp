#include "io/scalar.hpp"

#include <string>
#include <utility>

#include "core/sample_type.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

static_assert(static_cast<int>(Scalar::kFloat16) == static_cast<int>(SampleType::kFloat16));

/// Calls `visitor` with zeros of the stored type and of the type that a volume keeps.
template <class Visitor>
auto visitScalar(Scalar scalar, Visitor&& visitor) {
  if (scalar == Scalar::kUint64) return visitor(std::uint64_t{}, double{});
  if (scalar == Scalar::kInt64) return visitor(std::int64_t{}, double{});
  return visitSampleType(static_cast<SampleType>(scalar), [&]<class Sample>(Sample zero) {
    return visitor(zero, ValueOf<Sample>{});
  });
}

template <class Stored, class Kept>
void convert(Column column, std::size_t count, Kept* out) {
  if (std::is_same_v<Stored, Kept> && !column.big_endian && column.stride == sizeof(Stored)) {
    std::memcpy(out, column.data, count * sizeof(Stored));
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 samples are numbers
    out[i] = static_cast<Kept>(loadAs<Stored>(column.data + i * column.stride, column.big_endian));
  }
}

}  // namespace

Scalar scalarOf(SampleType type) {
  return static_cast<Scalar>(type);
}

SampleType sampleTypeOf(Scalar scalar) {
  if (scalar == Scalar::kFloat16) return SampleType::kFloat32;
  return scalar > Scalar::kFloat16 ? SampleType::kFloat64 : static_cast<SampleType>(scalar);
}

std::size_t sizeOf(Scalar scalar) {
  return visitScalar(scalar, [](auto stored, auto) { return sizeof(stored); });
}

std::optional<Scalar> scalarNamed(std::string_view name) {
  constexpr std::pair<Scalar, std::string_view> kNames[] = {
      {Scalar::kUint8, "uint8 uint8t uchar unsignedchar bool"},
      {Scalar::kInt8, "int8 int8t char signedchar"},
      {Scalar::kUint16, "uint16 uint16t ushort unsignedshort unsignedshortint"},
      {Scalar::kInt16, "int16 int16t short shortint signedshort signedshortint"},
      {Scalar::kUint32, "uint32 uint32t uint unsignedint"},
      {Scalar::kInt32, "int32 int32t int signedint"},
      {Scalar::kUint64, "uint64 uint64t ulonglong unsignedlonglong unsignedlonglongint"},
      {Scalar::kInt64, "int64 int64t longlong longlongint signedlonglong signedlonglongint"},
      {Scalar::kFloat16, "float16"},
      {Scalar::kFloat32, "float32 float"},
      {Scalar::kFloat64, "float64 double"},
  };
  const std::string key = keyOf(name);
  for (const auto& [scalar, names] : kNames) {
    if (isOneOf(key, names)) return scalar;
  }
  return std::nullopt;
}

double Column::at(std::size_t index) const {
  double value = 0;
  copyAsDoubles(index, 1, &value);
  return value;
}

void Column::copyAsDoubles(std::size_t first, std::size_t count, double* out) const {
  Column rest = *this;
  rest.data += first * stride;
  visitScalar(scalar, [&](auto stored, auto) { convert<decltype(stored)>(rest, count, out); });
}

void Column::copyAsSamples(std::size_t count, void* out) const {
  visitScalar(scalar, [&](auto stored, auto kept) {
    convert<decltype(stored)>(*this, count, static_cast<decltype(kept)*>(out));
  });
}

}  // namespace metamarch::io
