/* The draft presets `version` to `acmeInfo_version2`, the one constant that is made from this struct's size. */
typedef enum { ACME_SUCCESS, ACME_ERROR_VERSION } acmeStatus_t;
#define ACME_STAMP(type, number) ((unsigned)(sizeof(type) | (number) << 24))
typedef struct { unsigned version; int level; } acmeInfo_v2;
#define acmeInfo_version2 ACME_STAMP(acmeInfo_v2, 2)
acmeStatus_t acmeGetInfo(acmeInfo_v2 *info);
