// sRGB to linear light. The way back is in vertex-inl.hpp.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "core/elements.hpp"

namespace metamarch {

METAMARCH_HD float decodeSrgb(std::uint8_t srgb) {
  const float value = static_cast<float>(srgb) / 255;
  return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

METAMARCH_HD float linearChannel(std::uint8_t srgb) {
#ifdef __CUDA_ARCH__
  return decodeSrgb(srgb);
#else
  static const auto decoded = [] {
    std::array<float, 256> table{};
    for (int i = 0; i < 256; ++i) table[i] = decodeSrgb(i);
    return table;
  }();
  return decoded[srgb];
#endif
}

METAMARCH_HD Float3 linearColor(Color color) {
  return {linearChannel(color.r), linearChannel(color.g), linearChannel(color.b)};
}

}  // namespace metamarch
