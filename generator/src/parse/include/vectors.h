/* Stands for the compiler's headers of x86 intrinsics, of which a declaration needs only the types. */
#pragma once
#define BINDSMITH_VECTOR(bytes) __attribute__((__vector_size__(bytes), __aligned__(bytes)))
typedef long long __m64 BINDSMITH_VECTOR(8), __m128i BINDSMITH_VECTOR(16);
typedef long long __m256i BINDSMITH_VECTOR(32), __m512i BINDSMITH_VECTOR(64);
typedef float __m128 BINDSMITH_VECTOR(16), __m256 BINDSMITH_VECTOR(32), __m512 BINDSMITH_VECTOR(64);
typedef double __m128d BINDSMITH_VECTOR(16), __m256d BINDSMITH_VECTOR(32), __m512d BINDSMITH_VECTOR(64);
