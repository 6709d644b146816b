// Marks the functions that make up a draw. Not public.
#pragma once

// Compilers stop inlining in a large source file, and a draw then takes twice as long.
#if defined(_MSC_VER)
#define FERRY_DETAIL_INLINE __forceinline
#define FERRY_DETAIL_NOINLINE __declspec(noinline)
#else
#define FERRY_DETAIL_INLINE __attribute__((always_inline)) inline
#define FERRY_DETAIL_NOINLINE __attribute__((noinline))
#endif
