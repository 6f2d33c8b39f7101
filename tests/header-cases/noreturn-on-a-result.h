/* Right: both `acme_fatal_handler` and `handler_of` return a function pointer, and `acme_guard`
 * returns an int. Only the pointers' targets never return. */
void (__attribute__((noreturn)) *acme_fatal_handler(int slot))(int code);
typedef void (*acme_fatal_fn)(int code) __attribute__((noreturn));
struct acme_handlers { acme_fatal_fn (*handler_of)(int slot); };
int acme_guard(void (*fail)(int code) __attribute__((noreturn)));
