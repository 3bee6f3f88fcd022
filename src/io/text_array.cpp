#include "io/text_array.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/sample_type.hpp"
#include "io/failure.hpp"
#include "io/text.hpp"

namespace metamarch::io {
namespace {

[[noreturn]] void failAt(std::uint64_t index, std::string_view text, const std::string& problem) {
  fail("value " + std::to_string(index + 1) + " of the data, " + quote(takeWord(text)) + ", " +
       problem);
}

/// In fixed-width columns, a minus sign may be all that parts two numbers.
bool endsNumber(std::string_view rest) {
  return rest.empty() || isSpace(rest[0]) || rest[0] == ',' || rest[0] == '-';
}

/// Takes plain digits without passing through a double, which holds only 53 bits of them.
template <class Integer>
bool takeDigits(std::string_view& text, Integer& value) {
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + text.starts_with('+'), last, value);
  if (error != std::errc() || !endsNumber({end, last})) return false;
  text = {end, last};
  return true;
}

template <class T>
void parseInto(std::string_view& text, std::uint64_t count, T* out) {
  for (std::uint64_t i = 0; i < count; ++i) {
    while (!text.empty() && (isSpace(text.front()) || text.front() == ',')) text.remove_prefix(1);
    if (text.empty()) checkPromise(count, i, "values");
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      if (takeDigits(text, out[i])) continue;
    }
    const std::string_view start = text;
    const std::optional<double> value = takeNumber(text);
    if (!value || !endsNumber(text)) failAt(i, start, "is not a number");
    if constexpr (std::is_integral_v<T>) {
      if (*value != std::floor(*value) || *value < std::numeric_limits<T>::min() ||
          *value >= std::ldexp(1.0, std::numeric_limits<T>::digits)) {
        failAt(i, start, "does not fit the header's type");
      }
    }
    out[i] = static_cast<T>(*value);
  }
}

}  // namespace

Bytes takeTextArray(std::string_view& text, std::uint64_t count, SampleType type) {
  checkPromise(count, (text.size() + 1) / 2, "values");
  const std::size_t size = count * sizeOf(type);
  const std::shared_ptr<char> array = allocate(size);
  visitSampleType(type, [&]<class Sample>(Sample) {
    if constexpr (std::is_arithmetic_v<Sample>) {
      parseInto(text, count, reinterpret_cast<Sample*>(array.get()));
    } else if constexpr (sizeof(Sample) == 8) {
      parseInto(text, count, reinterpret_cast<decltype(Sample::exact)*>(array.get()));
    }
  });
  return {array, {array.get(), size}};
}

}  // namespace metamarch::io
