// Small value types that the other headers share.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

namespace metamarch {

using Vec3 = std::array<double, 3>;
using Vec3f = std::array<float, 3>;

/// An axis-aligned box.
struct Box {
  Vec3 min{};
  Vec3 max{};
  bool operator==(const Box&) const = default;
};

/// An sRGB colour. The default is what an element without a colour gets beside coloured ones.
struct alignas(4) Color {
  std::uint8_t r = 204;
  std::uint8_t g = 204;
  std::uint8_t b = 204;
  std::uint8_t a = 255;  ///< Ignored in sources, and 255 in meshes.
  bool operator==(const Color&) const = default;
};

/// A number in a label map. It holds any int64 or uint64 exactly.
struct Label {
  std::uint64_t magnitude = 0;
  bool negative = false;
  bool operator==(const Label&) const = default;
};

/// Its decimal digits.
inline std::string toString(const Label& label) {
  return std::string(label.negative ? 1 : 0, '-') + std::to_string(label.magnitude);
}

/// Where a pointer points. Only the CUDA back end can use device memory.
enum class Memory { kHost, kDevice };

/// Hears the share of a call's work that is done, from 0 to 1, on the thread that made the call. To
/// cancel, throw: the call stops soon and passes the exception on.
using Progress = std::function<void(double)>;

}  // namespace metamarch
