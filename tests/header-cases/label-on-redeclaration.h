/* Right: each name stands for the symbol that ends in 64. */
int acme_seek(long offset);
int acme_seek(long offset) __asm__("acme_seek64");

int acme_tell(void) __asm__("acme_tell64");
int acme_tell(void);

extern int acme_position;
extern int acme_position __asm__("acme_position64");

int acme_skip(void);
#pragma redefine_extname acme_skip acme_skip64
