/* Right: the header sees gcc 12, so each of these types has 8 bytes. */
#if defined(__GNUC__) && __GNUC__ >= 5
typedef unsigned long long acme_word_t;
#else
typedef unsigned acme_word_t;
#endif

#if defined(__clang__) || defined(__has_feature)
typedef unsigned acme_not_clang_t;
#else
typedef _Float64 acme_not_clang_t;
#endif

#if __has_attribute(__access__) && !__has_attribute(overloadable) && __STDC_VERSION__ == 201710L
typedef unsigned long long acme_by_feature_t;
#else
typedef unsigned acme_by_feature_t;
#endif
int acme_get_word(acme_word_t *word);
