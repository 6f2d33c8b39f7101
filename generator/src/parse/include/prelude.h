/* Read before every header. */

/* Only some versions of clang have these numbers, and Rust has none, so they are bound as bytes. */
struct bindsmith_float16 { unsigned short bits; };
struct bindsmith_decimal32 { unsigned bits; };
struct bindsmith_decimal64 { unsigned long long bits; };
struct bindsmith_decimal128 { unsigned __int128 bits; };
#define _Float16 struct bindsmith_float16
#define _Decimal32 struct bindsmith_decimal32
#define _Decimal64 struct bindsmith_decimal64
#define _Decimal128 struct bindsmith_decimal128

/* clang would drop this attribute of gcc's without a trace. attributes.rs looks for the annotation. */
#define scalar_storage_order(order) __annotate__("bindsmith " order)
#define __scalar_storage_order__(order) __annotate__("bindsmith " order)

/* Only some versions of clang know this calling convention, and all must leave its functions out. */
#define preserve_none __preserve_most__
#define __preserve_none__ __preserve_most__

/* What a header expects when it is told that gcc reads it. See dialect.rs. */
#ifndef __clang__
#undef __has_attribute
#define __has_attribute(name) BINDSMITH_HAS_##name
#undef __has_declspec_attribute
#undef __has_extension
#undef __has_feature
#undef __has_warning
#undef __is_identifier
#define __malloc__(...) __malloc__
#define __float80 long double
#ifndef __cplusplus
#define _Float32 float
#define _Float64 double
#define _Float32x double
#define _Float64x long double
#ifdef __x86_64__
#define _Float128 __float128
#else
#define _Float128 long double
#endif
#endif
#endif
