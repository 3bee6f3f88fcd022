#include "io/scalar.hpp"

#include <string>
#include <utility>

#include "core/sample_type.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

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

SampleType widenedTypeOf(SampleType type) {
  if (type == SampleType::kFloat16 || type == SampleType::kBfloat16) return SampleType::kFloat32;
  return sizeOf(type) == 8 ? SampleType::kFloat64 : type;
}

std::optional<SampleType> scalarNamed(std::string_view name) {
  constexpr std::pair<SampleType, std::string_view> kNames[] = {
      {SampleType::kUint8, "uint8 uint8t uchar unsignedchar bool"},
      {SampleType::kInt8, "int8 int8t char signedchar"},
      {SampleType::kUint16, "uint16 uint16t ushort unsignedshort unsignedshortint"},
      {SampleType::kInt16, "int16 int16t short shortint signedshort signedshortint"},
      {SampleType::kUint32, "uint32 uint32t uint unsignedint"},
      {SampleType::kInt32, "int32 int32t int signedint"},
      {SampleType::kUint64, "uint64 uint64t ulonglong unsignedlonglong unsignedlonglongint"},
      {SampleType::kInt64, "int64 int64t longlong longlongint signedlonglong signedlonglongint"},
      {SampleType::kFloat16, "float16"},
      {SampleType::kFloat32, "float32 float"},
      {SampleType::kFloat64, "float64 double"},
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
  visitSampleType(scalar, [&]<class Stored>(Stored) { convert<Stored>(rest, count, out); });
}

void Column::copyAsSamples(std::size_t count, SampleType type, void* out) const {
  visitSampleType(scalar, [&]<class Stored>(Stored) {
    if (type == scalar) return convert<Stored>(*this, count, static_cast<Stored*>(out));
    convert<Stored>(*this, count, static_cast<ValueOf<Stored>*>(out));
  });
}

}  // namespace metamarch::io
