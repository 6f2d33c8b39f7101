/* A double of librdc.so and librdc_client.so, which the bootstrap library opens and closes. */
#include <stdbool.h>

/* Where to note that this library has been unloaded. */
bool *unloaded;

__attribute__((destructor)) static void note_unloading(void) {
    if (unloaded) *unloaded = true;
}
