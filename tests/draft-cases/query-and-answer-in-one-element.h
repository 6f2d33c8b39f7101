/* The caller fills `id` and `scope`, and the library fills `kind` and `value`.
   The wrapper takes both inputs, and gives an enum. */
typedef enum { ACME_SUCCESS, ACME_ERROR } acme_status_t;
typedef enum { ACME_KIND_INT, ACME_KIND_REAL } acme_kind_t;
typedef struct { unsigned id, scope; acme_kind_t kind; union { long whole; double real; } value; } acme_field_t;
acme_status_t acme_get_fields(int count, acme_field_t *fields);
