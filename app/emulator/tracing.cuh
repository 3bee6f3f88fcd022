// Goes before a learner's file, and reports all that its kernels do to the Runtime.
//
// The file is compiled as if for GCC's sanitizers, which put a call before every load, store, basic
// block, array index and integer division. Their libraries are left out, and the functions below
// take the calls instead.
#pragma once

// Far apart, so that an index past the end of one shared array does not land in the next.
#define SHARED_ALIGNMENT 65536
// Keeps the emulator's own functions out of the trace.
#define UNTRACED \
  __attribute__((no_sanitize("thread", "undefined"), no_sanitize_coverage, noinline)) inline
// GCC does not report a store of what a function returns, as in `out[i] = make_float3(x, y, z)`.
#ifdef __OPTIMIZE__
#define ASSIGNMENT(Vector)
#else
#define ASSIGNMENT(Vector)                                                              \
  UNTRACED Vector& operator=(const Vector& from) {                                      \
    for (std::size_t at = 0; at < sizeof from; at += alignof(Vector)) {                 \
      const void* code = __builtin_return_address(0);                                   \
      runtime()->access((const char*)&from + at, alignof(Vector), Access::kRead, code); \
      runtime()->access((const char*)this + at, alignof(Vector), Access::kWrite, code); \
    }                                                                                   \
    return *(Vector*)__real_memcpy(this, &from, sizeof from);                           \
  }
#endif

extern "C" void* __real_memcpy(void* to, const void* from, decltype(sizeof 0) bytes);
extern "C" void* __real_memset(void* to, int value, decltype(sizeof 0) bytes);

#include "device.cuh"

// A mark that does nothing, by which a kernel can be told from other functions.
#undef __global__
#define __global__ __attribute__((no_icf))
#define __noinline__
#define __CUDA_ARCH__ 800

extern "C" {
void* __dso_handle;  // For <iostream>. It comes from a start-up file, which is left out.
}

#define HOOK extern "C" __attribute__((no_sanitize("thread", "undefined"), no_sanitize_coverage))
#define CALLER __builtin_return_address(0)

extern "C" {
metamarch::emulator::Runtime* metamarch_runtime;  // Null until a launch sets it.
}

namespace metamarch::emulator {

__attribute__((no_sanitize("thread"), no_sanitize_coverage)) Runtime* runtime() {
  return metamarch_runtime;
}

HOOK char* metamarch_dynamic_shared() {
  return dynamic_shared;
}

#define REPORT(call) \
  if (metamarch_runtime) metamarch_runtime->call

#define ACCESSES(bytes)                                     \
  HOOK void __tsan_read##bytes(void* address) {             \
    REPORT(access(address, bytes, Access::kRead, CALLER));  \
  }                                                         \
  HOOK void __tsan_write##bytes(void* address) {            \
    REPORT(access(address, bytes, Access::kWrite, CALLER)); \
  }
ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

/// A GPU moves a float3, or anything else of an odd size, a word at a time.
UNTRACED void reportRange(const void* address, std::size_t bytes, Access access, const void* code) {
  const std::size_t piece = (bytes | reinterpret_cast<std::size_t>(address)) % 4 == 0 ? 4 : 1;
  for (std::size_t done = 0; done < bytes; done += piece) {
    REPORT(access(static_cast<const char*>(address) + done, piece, access, code));
  }
}

HOOK void __tsan_read_range(void* address, long bytes) {
  reportRange(address, bytes, Access::kRead, CALLER);
}
HOOK void __tsan_write_range(void* address, long bytes) {
  reportRange(address, bytes, Access::kWrite, CALLER);
}
HOOK void __tsan_func_entry(void*) {
  REPORT(call(1));
}
HOOK void __tsan_func_exit(void*) {
  REPORT(call(-1));
}
HOOK void __tsan_init() {}
HOOK void __tsan_vptr_update(void*, void*) {}
HOOK void __sanitizer_cov_trace_pc() {
  REPORT(step(CALLER));
}

// How the undefined-behaviour sanitizer describes a type, and the place of a check.
struct CheckedType {
  std::uint16_t kind;
  std::uint16_t info;  // Twice the logarithm of an integer's bits, plus 1 if it has a sign.
  char name[1];
};
struct Check {
  const char* file;
  int line, column;
  const CheckedType *array, *index;
};

HOOK void __ubsan_handle_out_of_bounds(void* data, void* value) {
  const Check& check = *static_cast<const Check*>(data);
  const long long index = reinterpret_cast<long long>(value);
  REPORT(badIndex(check.line, check.index->info == 11 ? int(index) : index, check.array->name));
}
HOOK void __ubsan_handle_divrem_overflow(void* data, void*, void*) {
  REPORT(crash(static_cast<const Check*>(data)->line, "divides an integer by zero"));
}

// The linker's --wrap sends calls of the C library here, and __real_NAME to the library.
HOOK void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  reportRange(from, bytes, Access::kRead, CALLER);
  reportRange(to, bytes, Access::kWrite, CALLER);
  return __real_memcpy(to, from, bytes);
}
HOOK void* __wrap_memset(void* to, int value, std::size_t bytes) {
  reportRange(to, bytes, Access::kWrite, CALLER);
  return __real_memset(to, value, bytes);
}
HOOK int __wrap_printf(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  REPORT(print(format, arguments));
  va_end(arguments);
  return 0;
}
HOOK void __wrap___assert_fail(const char*, const char*, unsigned line, const char*) {
  REPORT(crash(line, "fails an assertion"));
}

// ---- Calling the learner's kernel. Each argument comes in the low bytes of a 64-bit slot.

/// Whether a parameter will do for what the exercise passes: `const` and an integer's type are
/// free.
template <class Has, class Wanted>
constexpr bool kTakes = std::is_same_v<Has, Wanted> ||
                        (std::is_integral_v<Has> && std::is_integral_v<Wanted> && sizeof(Has) >= 4);
template <class Has, class Wanted>
constexpr bool kTakes<Has*, Wanted*> =
    std::is_same_v<std::remove_cv_t<Has>, std::remove_cv_t<Wanted>>;

template <class T>
UNTRACED T takeArgument(const std::uint64_t*& slot) {
  return *reinterpret_cast<const T*>(slot++);
}

template <class... Has>
struct Call {
  // Built with braces, so that the arguments are taken in order.
  UNTRACED Call(void (*kernel)(Has...), Has... arguments) { kernel(arguments...); }
};

template <class... Has, class... Wanted>
UNTRACED void callKernel(void (*kernel)(Has...), void (*)(Wanted...), const void* arguments) {
  static_assert((kTakes<Has, Wanted> && ...));
  auto* slot = static_cast<const std::uint64_t*>(arguments);
  Call<Has...>{kernel, takeArgument<Has>(slot)...};
}

}  // namespace metamarch::emulator

/// Goes after the learner's file.
#define METAMARCH_ENTRY(name, ...)                                                              \
  static_assert(__builtin_has_attribute(name, no_icf));                                         \
  extern "C" __attribute__((no_sanitize("thread"), no_sanitize_coverage)) void metamarch_entry( \
      const void* arguments) {                                                                  \
    metamarch::emulator::callKernel(name, (void (*)(__VA_ARGS__)) nullptr, arguments);          \
  }

#undef ACCESSES
#undef REPORT
#undef CALLER
#undef HOOK
