/* Names that Rust, or a generated crate, has a use for. */
typedef int Result, Library, u8;
typedef struct { int Some, _align, type_, type; unsigned set_mode : 2, mode : 3; } Option;
enum Error { Ok, Err, None };
#define Self 3
int load(Option Ok, u8 self, Result Result);
int release(int fn, int fn_);
int acme$dollar(void);
