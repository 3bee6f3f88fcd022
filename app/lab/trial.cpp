#include "app/lab/trial.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.hpp"

namespace metamarch::lab {
namespace {

bool isNear(float value, float expected, float tolerance) {
  return std::abs(value - expected) <= tolerance * std::max(std::abs(expected), 1.0F);
}

std::string showValue(int value) {
  return std::to_string(value);
}
std::string showValue(float value) {
  return std::isnan(value) ? "NaN" : showNumber(value);
}
std::string showValue(const std::array<float, 3>& p) {
  return '(' + showValue(p[0]) + ", " + showValue(p[1]) + ", " + showValue(p[2]) + ')';
}

}  // namespace

Trial::Trial(Device& device, unsigned seed, Size size)
    : device_(device), random_(seed), size_(size) {}

std::vector<float> Trial::randomFloats(int count, float low, float high) {
  std::vector<float> values(count);
  std::uniform_real_distribution<float> any(low, high);
  for (float& value : values) value = any(random_);
  return values;
}

std::vector<int> Trial::randomInts(int count, int low, int high) {
  std::vector<int> values(count);
  std::uniform_int_distribution<int> any(low, high);
  for (int& value : values) value = any(random_);
  return values;
}

std::uint64_t Trial::slotOf(float number) {
  return std::bit_cast<std::uint32_t>(number);
}

template <class T, class Same>
void Trial::compare(const Buffer<T>& buffer, const std::vector<T>& expected, Same same) {
  if (!findings_.empty()) return;
  const std::vector<T> values = read(buffer);
  std::size_t first = 0, wrong = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!same(values[i], expected[i]) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return;

  const Array& array = buffer.array;
  std::string message = nameElement(array, static_cast<std::int64_t>(first * sizeof(T)));
  if (array.row > 0) {
    message += ", in column " + std::to_string(first % array.row) + " of row " +
               std::to_string(first / array.row) + ',';
  }
  message += " is " + showValue(values[first]) + ", but should be " + showValue(expected[first]) +
             ". In all, " + showCount(wrong) + " of " + showCount(values.size()) +
             (wrong == 1 ? " elements is wrong." : " elements are wrong.");
  reject(message);
  device_.explain(findings_.back(), buffer.data + first);
}

void Trial::reject(std::string message) {
  findings_.push_back({Finding::Kind::kWrongResult, 0, std::move(message)});
}

void Trial::expect(const Buffer<int>& buffer, const std::vector<int>& values) {
  compare(buffer, values, std::equal_to<>());
}

void Trial::expect(const Buffer<float>& buffer, const std::vector<float>& values, float tolerance) {
  compare(buffer, values, [&](float a, float b) { return isNear(a, b, tolerance); });
}

void Trial::expect(const Buffer<std::array<float, 3>>& buffer,
                   const std::vector<std::array<float, 3>>& values, float tolerance) {
  compare(buffer, values, [&](const auto& a, const auto& b) {
    return std::ranges::equal(a, b, [&](float x, float y) { return isNear(x, y, tolerance); });
  });
}

}  // namespace metamarch::lab
