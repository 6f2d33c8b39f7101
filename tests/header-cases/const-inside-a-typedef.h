/* Right: each pointer is `*const`, and so an input; the variables are not `mut`. */
typedef unsigned char acme_id_bytes[16];
typedef const acme_id_bytes acme_const_id;
typedef const struct acme_config { int level; } acme_const_config;
typedef acme_const_config acme_same_config;
struct acme_selection { acme_same_config *config; acme_const_id *ids; int (*check)(acme_const_id id); };
int acme_select(acme_const_id id);
acme_const_config *acme_configure(acme_same_config *config);
extern acme_const_config acme_default_config;
extern acme_const_id acme_known_ids[2];
