#include "io/text_array.hpp"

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

template <class T>
void parseInto(std::string_view& text, std::uint64_t count, T* out) {
  for (std::uint64_t i = 0; i < count; ++i) {
    while (!text.empty() && (isSpace(text.front()) || text.front() == ',')) text.remove_prefix(1);
    if (text.empty()) checkPromise(count, i, "values");
    const std::string_view start = text;
    const std::optional<double> value = takeNumber(text);
    // In fixed-width columns, a minus sign may be all that parts two numbers.
    if (!value || !(text.empty() || isSpace(text[0]) || text[0] == ',' || text[0] == '-')) {
      failAt(i, start, "is not a number");
    }
    if constexpr (std::is_integral_v<T>) {
      if (*value != std::floor(*value) || *value < std::numeric_limits<T>::min() ||
          *value > std::numeric_limits<T>::max()) {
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
    if constexpr (std::is_arithmetic_v<Sample>) {  // Text is never kept as float16.
      parseInto(text, count, reinterpret_cast<Sample*>(array.get()));
    }
  });
  return {array, {array.get(), size}};
}

}  // namespace metamarch::io
