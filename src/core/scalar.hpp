// The field and vertex maths for one float: a CUDA thread, or plain code on the host.
#pragma once

#include <cfloat>
#include <cmath>
#include <type_traits>

#include "core/job.hpp"

namespace metamarch::scalar {

using Real = float;
using Mask = bool;

METAMARCH_HD Real select(Mask mask, Real a, Real b) {
  return mask ? a : b;
}
METAMARCH_HD Real absOf(Real a) {
  return fabsf(a);
}

#ifdef __CUDA_ARCH__
METAMARCH_HD Real mulAdd(Real a, Real b, Real c) {
  return fmaf(a, b, c);
}
METAMARCH_HD Real minOf(Real a, Real b) {
  return fminf(a, b);
}
METAMARCH_HD Real maxOf(Real a, Real b) {
  return fmaxf(a, b);
}
METAMARCH_HD Real zeroIfNegative(Real up_to_one) {
  return __saturatef(up_to_one);
}
METAMARCH_HD Real squareRoot(Real a) {
  Real result;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(a));  // A subnormal number counts as 0.
  return result;
}
METAMARCH_HD Real inverseRoot(Real a) {
  return rsqrtf(a);
}
METAMARCH_HD Real reciprocal(Real a) {
  Real result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(a));  // One instruction, within 1 ulp.
  return result;
}
METAMARCH_HD bool inAllLanes(Mask mask) {
  return __all_sync(0xFFFFFFFF, mask);
}
#else
METAMARCH_HD Real mulAdd(Real a, Real b, Real c) {
  return a * b + c;
}
METAMARCH_HD Real minOf(Real a, Real b) {
  return a < b ? a : b;
}
METAMARCH_HD Real maxOf(Real a, Real b) {
  return a > b ? a : b;
}
METAMARCH_HD Real zeroIfNegative(Real up_to_one) {
  return maxOf(up_to_one, 0);
}
METAMARCH_HD Real squareRoot(Real a) {
  return sqrtf(a);
}
METAMARCH_HD Real inverseRoot(Real a) {
  return 1 / sqrtf(a);
}
METAMARCH_HD Real reciprocal(Real a) {
  return 1 / a;
}
METAMARCH_HD bool inAllLanes(Mask mask) {
  return mask;
}
#endif

/// Whether it holds in any lane of this thread's. Unlike inAllLanes, it asks no other thread.
METAMARCH_HD bool inOwnLanes(Mask mask) {
  return mask;
}

METAMARCH_HD Real negMulAdd(Real a, Real b, Real c) {
  return mulAdd(-a, b, c);
}

#include "core/field-inl.hpp"
// These two build on the one above.
#include "core/bounds-inl.hpp"
#include "core/vertex-inl.hpp"

METAMARCH_HD Color srgbColor(Triple linear) {
  const auto channel = [](float value) { return static_cast<std::uint8_t>(srgbChannel(value)); };
  return {channel(linear.x), channel(linear.y), channel(linear.z)};
}

}  // namespace metamarch::scalar
