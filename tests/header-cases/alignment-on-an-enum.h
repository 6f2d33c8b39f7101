/* Right: gcc and clang differ on these attributes and pragmas, so each record that they change is
 * opaque and reported, and so is its size. The enum itself has 4 bytes. */
enum __attribute__((aligned(16))) acme_kind { ACME_KIND_ONE = 1 };
struct acme_item { long id; enum acme_kind kind; };
struct acme_items { struct acme_item first[2]; };
#define ACME_ITEM_SIZE sizeof(struct acme_item)

struct __attribute__((packed)) acme_announced;
struct acme_announced { char tag; int value; };

typedef int acme_wide_bits_t __attribute__((aligned(16)));
struct acme_bits { char tag; acme_wide_bits_t level : 3; };
struct acme_unnamed { char tag; __attribute__((aligned(16))) struct { int value; }; };
struct acme_repacked { char tag;
#pragma pack(push, 1)
    long value; };
#pragma pack(pop)

int acme_get_item(struct acme_item *item);
int acme_set_item(struct acme_item item);
