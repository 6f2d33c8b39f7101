/* Right: the fields of each acme_big_* and of acme_peer are stored big-endian, so those are bound
 * as bytes and reported. Each acme_little_* has its fields. */
#define ACME_NETWORK __attribute__((__scalar_storage_order__("big-endian")))
struct __attribute__((scalar_storage_order("big-endian"))) acme_peer { unsigned short port; unsigned address; };
union acme_big_by_macro { unsigned whole; } ACME_NETWORK;
typedef struct { unsigned whole; } acme_big_by_typedef ACME_NETWORK;
struct __attribute__((scalar_storage_order("little-endian"))) acme_little_stated { unsigned whole; };

#pragma scalar_storage_order big-endian
struct acme_big_by_pragma { unsigned whole; };
#pragma scalar_storage_order default
#if 0
#pragma scalar_storage_order big-endian
#endif
struct acme_little_again { unsigned whole; struct acme_peer peer; };

int acme_get_peer(struct acme_peer *peer);
