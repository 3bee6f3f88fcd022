// Marks the functions that are compiled for both the CPU and the GPU.
#pragma once

#ifdef __CUDACC__
#define METAMARCH_HD __host__ __device__ __forceinline__
#else
#define METAMARCH_HD inline __attribute__((always_inline))
#endif

#if defined(__CUDA_ARCH__)
#define METAMARCH_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define METAMARCH_UNROLL
#else
#define METAMARCH_UNROLL _Pragma("GCC unroll 16")
#endif
