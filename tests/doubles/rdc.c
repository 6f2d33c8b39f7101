/* The one function that release detection calls. */
#include "release.h"

rdc_field_t get_field_id_from_name(const char *name) {
    for (const struct double_name *it = double_rdc_field_t; it->name; it++)
        if (!strcmp(it->name, name)) return it->value;
    return 0;
}
