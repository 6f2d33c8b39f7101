/* The header shows all that each draft's soundness depends on, so each is ready. */
#include <stddef.h>
#include <stdint.h>
typedef enum { ACME_SUCCESS, ACME_ERROR, ACME_ERROR_INSUFFICIENT_SIZE } acme_status_t;
typedef struct acme_card *acme_card_t;
typedef struct { int watts; } acme_limit_t;
typedef struct { unsigned version; int level; } acme_info_t;
#define ACME_REVISION_OF_INFO (sizeof(acme_info_t) | 3 << 24)
typedef unsigned char acme_id[16];
typedef const acme_id acme_const_id;

acme_status_t acme_find_card(const char *serial, acme_card_t *card);
acme_status_t acme_get_speed(acme_card_t card, unsigned fan, unsigned *speed);
acme_status_t acme_get_name(acme_card_t card, char *name, size_t size);
acme_status_t acme_get_pids(acme_card_t card, unsigned *count, unsigned *pids);
acme_status_t acme_get_info(acme_card_t card, acme_info_t *info);
acme_status_t acme_get_free_memory(acme_card_t card, uint64_t *memory);
acme_status_t acme_set_label(acme_card_t card, const char *label, size_t label_len);
acme_status_t acme_set_weights(acme_card_t card, const float *weights, int count);
/** \param[in] goal the goal
    \param[out] was the earlier one */
acme_status_t acme_swap(acme_card_t card, acme_limit_t *goal, acme_limit_t *was);
/** @param limit the limit to set */
acme_status_t acme_set_limit(acme_card_t card, acme_limit_t *limit);
/** @param heat a place in which to return the heat */
acme_status_t acme_heat(acme_card_t card, int *heat);
acme_status_t acme_tune(acme_card_t card, acme_limit_t *goal /* IN: what to aim for */);
acme_status_t acmeEnumClocks(
    acme_card_t hCard,  ///< [in] the card
    uint32_t *pHowMany, ///< [in,out] the room, and then
                        ///< what was used
    double *pRate       ///< [in,out][optional][range(0, *pHowMany)] the rates
);
