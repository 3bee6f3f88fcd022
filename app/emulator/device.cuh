// CUDA's keywords, types and device functions, for a host compiler.
#pragma once

#include <math.h>

#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdio>
#include <cstring>
#include <type_traits>

#include "runtime.hpp"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// One host thread runs a block's threads in turn, so they all see its copy of the variable.
#define __shared__ thread_local __attribute__((aligned(SHARED_ALIGNMENT)))

// tracing.cuh has its own idea of these.
#ifndef UNTRACED
#define UNTRACED inline
#define SHARED_ALIGNMENT 16
#define ASSIGNMENT(Vector)
#endif

#define threadIdx (::metamarch::emulator::placeOf(&::metamarch::emulator::Place::thread))
#define blockIdx (::metamarch::emulator::placeOf(&::metamarch::emulator::Place::block))
#define blockDim (::metamarch::emulator::placeOf(&::metamarch::emulator::Place::block_dim))
#define gridDim (::metamarch::emulator::placeOf(&::metamarch::emulator::Place::grid_dim))

namespace metamarch::emulator {
inline namespace api {

// ---- Types

// clang-format off
#define VECTORS(name, T)                                                                     \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; ASSIGNMENT(name##2) };                     \
  struct name##3 { T x, y, z; ASSIGNMENT(name##3) };                                         \
  struct alignas(sizeof(T) == 1 ? 4 : 16) name##4 { T x, y, z, w; ASSIGNMENT(name##4) };     \
  UNTRACED name##2 make_##name##2(T x, T y) { return {x, y}; }                               \
  UNTRACED name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                       \
  UNTRACED name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
VECTORS(float, float)
VECTORS(double, double)
VECTORS(int, int)
VECTORS(uint, unsigned)
VECTORS(uchar, unsigned char)
#undef VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned a = 1, unsigned b = 1, unsigned c = 1) : x(a), y(b), z(c) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

constexpr int warpSize = kLanes;

}  // namespace api

__attribute__((pure)) UNTRACED uint3 placeOf(Dim Place::*which) {
  const Dim& index = runtime()->place.*which;
  return {index.x, index.y, index.z};
}

alignas(SHARED_ALIGNMENT) inline thread_local char dynamic_shared[kMostSharedBytes];

/// `extern __shared__ T name[];` is rewritten as `T (*const name) = DynamicShared();`.
struct DynamicShared {
  template <class T>
  UNTRACED operator T*() const {
    return reinterpret_cast<T*>(dynamic_shared);
  }
};

/// Keeps an argument out of template deduction, so that it converts as it would for an overload.
template <class T>
using Same = std::type_identity_t<T>;

UNTRACED int laneId() {
  const Place& p = runtime()->place;
  return (p.thread.x + p.block_dim.x * (p.thread.y + p.block_dim.y * p.thread.z)) % kLanes;
}

template <class T>
UNTRACED T shuffle(unsigned mask, T value, int source, int line) {
  static_assert(std::is_arithmetic_v<T>, "a shuffle moves one number");
  Exchange exchange{Exchange::Kind::kShuffle, mask, line, 0, source};
  __builtin_memcpy(&exchange.value, &value, sizeof value);
  runtime()->exchange(exchange);
  __builtin_memcpy(&value, &exchange.values[source], sizeof value);
  return value;
}

inline namespace api {

// ---- Barriers. A default argument is evaluated at the call, so `line` is the caller's.

#define LINE int line = __builtin_LINE()

UNTRACED void __syncthreads(LINE) {
  runtime()->barrier(line, false);
}
UNTRACED int __syncthreads_count(int vote, LINE) {
  return runtime()->barrier(line, vote);
}
UNTRACED int __syncthreads_or(int vote, LINE) {
  return runtime()->barrier(line, vote) > 0;
}
UNTRACED int __syncthreads_and(int vote, LINE) {
  return runtime()->barrier(line, !vote) == 0;
}
UNTRACED void __syncwarp(unsigned mask = ~0U, LINE) {
  Exchange exchange{Exchange::Kind::kSync, mask, line};
  runtime()->exchange(exchange);
}
UNTRACED void __threadfence() {
  runtime()->fence();
}
UNTRACED void __threadfence_block() {
  runtime()->fence();
}
UNTRACED void __trap(LINE) {
  runtime()->crash(line, "calls __trap()");
}

// ---- Shuffles. `width` cuts the warp into groups, and a lane with no source keeps its value.

template <class T>
UNTRACED T __shfl_sync(unsigned mask, T value, int source, int width = kLanes, LINE) {
  return shuffle(mask, value, (laneId() & -width) | (source & (width - 1) & 31), line);
}
template <class T>
UNTRACED T __shfl_up_sync(unsigned mask, T value, unsigned by, int width = kLanes, LINE) {
  const unsigned lane = laneId();
  by %= kLanes;
  return shuffle(mask, value, (lane & (width - 1)) >= by ? lane - by : lane, line);
}
template <class T>
UNTRACED T __shfl_down_sync(unsigned mask, T value, unsigned by, int width = kLanes, LINE) {
  const unsigned lane = laneId(), source = lane + by % kLanes;
  return shuffle(mask, value, source <= ((lane | (width - 1)) & 31) ? source : lane, line);
}
template <class T>
UNTRACED T __shfl_xor_sync(unsigned mask, T value, int bits, int width = kLanes, LINE) {
  const int lane = laneId(), source = (lane ^ bits) & 31;
  return shuffle(mask, value, source <= (lane | (width - 1)) ? source : lane, line);
}

// ---- Votes

UNTRACED unsigned __activemask(LINE) {
  Exchange exchange{Exchange::Kind::kActiveMask, ~0U, line};
  runtime()->exchange(exchange);
  return exchange.present;
}

// Folds `value` of every `lane` into `result`.
#define VOTE(Result, name, Value, start, fold)                                 \
  UNTRACED Result name(unsigned mask, Value mine, LINE) {                      \
    Exchange exchange{Exchange::Kind::kVote, mask, line, std::uint64_t(mine)}; \
    runtime()->exchange(exchange);                                             \
    Result result = start;                                                     \
    for (int lane = 0; lane < kLanes; ++lane) {                                \
      const Value value = static_cast<Value>(exchange.values[lane]);           \
      if (exchange.present >> lane & 1) result = fold;                         \
    }                                                                          \
    return result;                                                             \
  }
VOTE(unsigned, __ballot_sync, int, 0, result | unsigned(value != 0) << lane)
VOTE(int, __any_sync, int, 0, result || value)
VOTE(int, __all_sync, int, 1, result&& value)
VOTE(unsigned, __match_any_sync, long long, 0, result | unsigned(value == mine) << lane)
VOTE(int, __reduce_add_sync, int, 0, result + value)
VOTE(int, __reduce_min_sync, int, mine, value < result ? value : result)
VOTE(int, __reduce_max_sync, int, mine, value > result ? value : result)
VOTE(unsigned, __reduce_add_sync, unsigned, 0, result + value)
VOTE(unsigned, __reduce_min_sync, unsigned, mine, value < result ? value : result)
VOTE(unsigned, __reduce_max_sync, unsigned, mine, value > result ? value : result)
#undef VOTE
#undef LINE

// ---- Atomics. No other thread runs meanwhile, so plain arithmetic will do.

#define ATOMIC(name, kind, updated)                                                   \
  template <class T>                                                                  \
  UNTRACED T name(T* address, Same<T> value) {                                        \
    runtime()->access(address, sizeof(T), Access::kind, __builtin_return_address(0)); \
    const T old = *address;                                                           \
    *address = updated;                                                               \
    return old;                                                                       \
  }
ATOMIC(atomicAdd, kAtomic, old + value)
ATOMIC(atomicAdd_block, kAtomic, old + value)
ATOMIC(atomicSub, kAtomic, old - value)
ATOMIC(atomicExch, kAtomic, value)
ATOMIC(atomicInc, kAtomic, old >= value ? 0 : old + 1)
ATOMIC(atomicDec, kAtomic, old == 0 || old > value ? value : old - 1)
ATOMIC(atomicAnd, kAtomic, old& value)
ATOMIC(atomicOr, kAtomic, old | value)
ATOMIC(atomicXor, kAtomic, old ^ value)
ATOMIC(atomicMin, kAtomicTest, value < old ? value : old)
ATOMIC(atomicMax, kAtomicTest, value > old ? value : old)
#undef ATOMIC

template <class T>
UNTRACED T atomicCAS(T* address, Same<T> expected, Same<T> value) {
  runtime()->access(address, sizeof(T), Access::kAtomicTest, __builtin_return_address(0));
  const T old = *address;
  if (old == expected) *address = value;
  return old;
}

template <class T>
UNTRACED T __ldg(const T* address) {
  runtime()->access(address, sizeof(T), Access::kRead, __builtin_return_address(0));
  return *address;
}

// ---- Arithmetic that the C library lacks

template <class A, class B>
UNTRACED std::common_type_t<A, B> min(A a, B b) {
  const std::common_type_t<A, B> x = a, y = b;
  return y < x || x != x ? y : x;
}
template <class A, class B>
UNTRACED std::common_type_t<A, B> max(A a, B b) {
  const std::common_type_t<A, B> x = a, y = b;
  return y > x || x != x ? y : x;
}

#define FUNCTION(declaration, value) \
  UNTRACED declaration {             \
    return value;                    \
  }
FUNCTION(float rsqrtf(float x), 1 / sqrtf(x))
FUNCTION(double rsqrt(double x), 1 / sqrt(x))
FUNCTION(float sinpif(float x), sin(M_PI* x))
FUNCTION(float cospif(float x), cos(M_PI* x))
FUNCTION(float norm3df(float x, float y, float z), sqrtf(x* x + y * y + z * z))
FUNCTION(float __saturatef(float x), fminf(fmaxf(x, 0), 1))
FUNCTION(float __fdividef(float a, float b), a / b)
FUNCTION(float __fadd_rn(float a, float b), a + b)
FUNCTION(float __fmul_rn(float a, float b), a* b)
FUNCTION(float __fmaf_rn(float a, float b, float c), fmaf(a, b, c))
FUNCTION(int __float_as_int(float x), __builtin_bit_cast(int, x))
FUNCTION(unsigned __float_as_uint(float x), __builtin_bit_cast(unsigned, x))
FUNCTION(float __int_as_float(int x), __builtin_bit_cast(float, x))
FUNCTION(float __uint_as_float(unsigned x), __builtin_bit_cast(float, x))
FUNCTION(int __popc(unsigned x), __builtin_popcount(x))
FUNCTION(int __popcll(unsigned long long x), __builtin_popcountll(x))
FUNCTION(int __ffs(int x), __builtin_ffs(x))
FUNCTION(int __ffsll(long long x), __builtin_ffsll(x))
FUNCTION(int __clz(int x), x == 0 ? 32 : __builtin_clz(x))
FUNCTION(int __mul24(int a, int b), a* b)
#undef FUNCTION

}  // namespace api
}  // namespace metamarch::emulator

// The C library declares these names, but does not define them.
#define __sinf sinf
#define __cosf cosf
#define __sincosf sincosf
#define __tanf tanf
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf

using namespace metamarch::emulator::api;
