/* Right: all functions are bound. */
void acme_release(void *block);
void *acme_acquire(unsigned long size) __attribute__((malloc(acme_release, 1)));
void *acme_duplicate(const void *block) __attribute__((__malloc__(acme_release), access(read_only, 1)));
