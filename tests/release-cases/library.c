/* The library of the case whose header is CASE. Each case declares only some of these functions. */
#include CASE
#include <stdio.h>

#if defined LATER_RELEASE_GROWS_AN_ELEMENT || defined TYPEDEFS_MOVE
acme_status_t acme_get_tasks(unsigned *count, acme_task_t *tasks) {
    for (unsigned index = 0; tasks && index < *count && index < 2; index++) {
        tasks[index].pid = 100 + index;
#ifdef TYPEDEFS_MOVE
        tasks[index].place.cpu = 7;
#endif
    }
    *count = 2;
    return ACME_SUCCESS;
}
#endif

#ifdef LATER_RELEASE_GROWS_AN_ELEMENT
acme_status_t acme_get_version(char *text, unsigned length) {
    return snprintf(text, length, "%d.0", ACME_RELEASE) < 0;
}
#endif

#ifdef OLD_SYMBOL_STILL_EXPORTED
acme_status_t acme_get_model(int *model) { return ACME_SUCCESS; }
#if ACME_RELEASE >= 2
#undef acme_get_model
acme_status_t acme_get_model(int *model) { return ACME_SUCCESS; }
acme_status_t acme_get_heat(acme_heat_t *heat) { return heat->degrees = 45, ACME_SUCCESS; }
#endif
#endif

#ifdef STRUCT_BECOMES_A_TYPEDEF
acme_status_t acme_get_job(acme_job_t *job) { return job->pid = 100, ACME_SUCCESS; }
#endif

#ifdef TYPEDEFS_MOVE
acme_status_t acme_get_state(acme_state_t *state) { return *state = ACME_BUSY, ACME_SUCCESS; }
#endif

#if ACME_RELEASE >= 2 && (defined STRUCT_BECOMES_A_TYPEDEF || defined TYPEDEFS_MOVE)
acme_status_t acme_added(void) { return ACME_SUCCESS; }
#endif
