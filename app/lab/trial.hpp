// What an exercise uses to make data, launch a kernel and check the result.
#pragma once

#include <cstring>
#include <random>

#include "app/lab/device.hpp"

namespace metamarch::lab {

/// An array on the device.
template <class T>
struct Buffer {
  Array array;
  T* data;
};

/// Enough blocks for a thread for each element.
inline unsigned blocksToCover(int count, int threads) {
  return (count + threads - 1) / threads;
}

class Trial {
 public:
  enum class Size {
    kSmall,  ///< Small enough to trace and to draw.
    kLarge,  ///< Large enough to time on a GPU.
  };

  /// The same seed gives the same data.
  Trial(Device& device, unsigned seed, Size size = Size::kSmall);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { device_.clear(); }

  int pick(int small, int large) const { return size_ == Size::kSmall ? small : large; }

  std::vector<float> randomFloats(int count, float low, float high);
  /// Both ends are included.
  std::vector<int> randomInts(int count, int low, int high);

  /// `row` is the width of an image or a grid.
  template <class T>
  Buffer<T> input(const char* name, const std::vector<T>& values, int row = 0) {
    const Array array{name, sizeof(T), std::ssize(values), row};
    bytes_ += array.count * array.element_bytes;
    return {array, static_cast<T*>(device_.upload(array, values.data()))};
  }

  /// It starts with every bit set, which is NaN or -1, so that what is not written is wrong.
  template <class T>
  Buffer<T> output(const char* name, std::size_t count, int row = 0) {
    T unwritten;
    std::memset(static_cast<void*>(&unwritten), 0xff, sizeof unwritten);
    return input(name, std::vector<T>(count, unwritten), row);
  }

  bool has(std::string_view kernel) const { return device_.has(kernel); }

  template <class... Arguments>
  void launch(std::string_view kernel, Dim grid, Dim block, const Arguments&... arguments) {
    std::array slots{slotOf(arguments)...};
    findings_ = device_.launch(kernel, grid, block, slots);
  }

  template <class T>
  std::vector<T> read(const Buffer<T>& buffer) {
    std::vector<T> values(buffer.array.count);
    device_.download(values.data(), buffer.data, values.size() * sizeof(T));
    return values;
  }

  /// Each adds a finding unless the buffer holds these values. After a launch that had findings of
  /// its own they do nothing, since those are the cause. Floats may be out by `tolerance` of their
  /// size, or of 1.
  void expect(const Buffer<int>& buffer, const std::vector<int>& values);
  void expect(const Buffer<float>& buffer, const std::vector<float>& values,
              float tolerance = 1e-5F);
  void expect(const Buffer<std::array<float, 3>>& buffer,
              const std::vector<std::array<float, 3>>& values, float tolerance);
  void reject(std::string message);

  const std::vector<Finding>& findings() const { return findings_; }
  /// Of all its arrays.
  std::int64_t bytes() const { return bytes_; }

 private:
  template <class T>
  static std::uint64_t slotOf(const Buffer<T>& buffer) {
    return reinterpret_cast<std::uintptr_t>(buffer.data);
  }
  static std::uint64_t slotOf(int number) { return number; }
  static std::uint64_t slotOf(float number);

  template <class T, class Same>
  void compare(const Buffer<T>& buffer, const std::vector<T>& expected, Same same);

  Device& device_;
  std::mt19937 random_;
  Size size_;
  std::int64_t bytes_ = 0;
  std::vector<Finding> findings_;
};

}  // namespace metamarch::lab
