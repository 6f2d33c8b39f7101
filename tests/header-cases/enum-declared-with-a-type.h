/* Right (C23, and g++ 12): `enum acme_code` is a 16-bit integer, and the struct has 4 bytes. */
enum acme_code : unsigned short;
struct acme_reply { enum acme_code code; char flag; };
int acme_get_reply(struct acme_reply *reply);
