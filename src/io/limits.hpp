// What a file may hold, well above real use. docs/input-formats.md states the same figures.
#pragma once

#include <cstdint>

namespace metamarch::io {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 40;  // Packed or unpacked.
inline constexpr std::uint64_t kMaxParticles = std::uint64_t{1} << 28;
inline constexpr std::uint64_t kMaxFrames = 10'000'000;
inline constexpr std::uint64_t kMaxColumns = 4096;
inline constexpr std::uint64_t kMaxSceneBytes = std::uint64_t{256} << 20;
inline constexpr std::uint64_t kMaxSceneElements = 1'000'000;
inline constexpr std::uint64_t kMaxSceneDepth = 64;

}  // namespace metamarch::io
