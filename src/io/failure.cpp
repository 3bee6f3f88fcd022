#include "io/failure.hpp"

#include <limits>

namespace metamarch::io {

void fail(const std::string& message, const std::vector<Remedy>& remedies) {
  throw Error(Error::Kind::kInvalidInput, message, remedies);
}

void checkLimit(std::uint64_t count, std::uint64_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Error(Error::Kind::kTooLarge, "too many " + std::string(what) + ": " +
                                          std::to_string(count) + ", and the limit is " +
                                          std::to_string(limit));
}

void checkPromise(std::uint64_t promised, std::uint64_t held, std::string_view what) {
  if (promised <= held) return;
  fail("truncated: the header promises " + std::to_string(promised) + ' ' + std::string(what) +
       ", but the file holds no more than " + std::to_string(held));
}

std::uint64_t saturatingProduct(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::uint64_t>::max()
                                                : product;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kMaxLength = 60;
  std::string result = "'";
  for (const char c : text.substr(0, kMaxLength)) {
    result += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  }
  return result + (text.size() > kMaxLength ? "...'" : "'");
}

std::string listOf(std::span<const std::string> names) {
  constexpr std::size_t kMostListed = 20;
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), kMostListed)))
    list.append(list.empty() ? "" : ", ").append(quote(name));
  return list + (names.size() > kMostListed ? " and more" : "");
}

}  // namespace metamarch::io
