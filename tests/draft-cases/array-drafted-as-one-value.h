/* `samples` has `sample_count` elements and `sample_kind` has one. `pages` and `times` share `page_count`. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
typedef enum { ACME_KIND_INT, ACME_KIND_REAL } acme_sample_kind_t;
typedef struct { unsigned long at, value; } acme_sample_t;
acme_status_t acme_get_samples(acme_sample_kind_t *sample_kind, unsigned *sample_count, acme_sample_t *samples);
acme_status_t acme_get_bad_pages(unsigned *page_count, unsigned long *pages, unsigned long *times);
