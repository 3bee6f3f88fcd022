// Marks the functions that are compiled for both the CPU and the GPU.
#pragma once

// A rare function is kept out of its kernel, whose common path then needs fewer registers.
#ifdef __CUDACC__
#define METAMARCH_HD __host__ __device__ __forceinline__
#define METAMARCH_HD_RARE __host__ __device__ __noinline__
#else
#define METAMARCH_HD inline __attribute__((always_inline))
#define METAMARCH_HD_RARE inline
#endif

#if defined(__CUDA_ARCH__)
#define METAMARCH_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define METAMARCH_UNROLL
#else
#define METAMARCH_UNROLL _Pragma("GCC unroll 16")
#endif
