/* Right: all but `acme_plain` are left out by name, and the struct is bound as bytes. */
int __attribute__((preserve_most)) acme_hot_path(int value);
int __attribute__((preserve_none)) acme_hotter_path(int value);
int __attribute__((ms_abi)) acme_windows_path(int value);
typedef int (__attribute__((regcall)) *acme_hot_fn)(int value);
struct acme_hot_hooks { acme_hot_fn hook; };
acme_hot_fn acme_hot_hook(void);
_Complex int acme_gauss(void);
int acme_plain(int value);
