/* Right: the macro hides the enumerator, so ACME_ATTR_MAX is 1, ACME_ATTR_NONE is -1 and
 * ACME_ATTR_TEXT is a string. */
enum acme_attr { ACME_ATTR_NAME, ACME_ATTR_SIZE, ACME_ATTR_MAX, ACME_ATTR_NONE, ACME_ATTR_TEXT };
#define ACME_ATTR_NAME ACME_ATTR_NAME
#define ACME_ATTR_SIZE 1
#define ACME_ATTR_MAX (ACME_ATTR_MAX - 1)
#define ACME_ATTR_NONE (-1)
#define ACME_ATTR_TEXT "text"
int acme_has_attr(enum acme_attr attr);
