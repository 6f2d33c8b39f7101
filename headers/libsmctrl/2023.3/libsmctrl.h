/* The ABI of libsmctrl 2023.3, declared by the bindsmith project from measurements. */
#ifndef BINDSMITH_LIBSMCTRL_H
#define BINDSMITH_LIBSMCTRL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void libsmctrl_set_global_mask(uint64_t mask);
void libsmctrl_set_stream_mask(void *stream, uint64_t mask);
void libsmctrl_set_next_mask(uint64_t mask);
void set_sm_mask(uint64_t mask);
int libsmctrl_get_gpc_info(uint32_t *num_enabled_gpcs, uint64_t **tpcs_for_gpc, int dev);
int libsmctrl_get_tpc_info(uint32_t *num_tpcs, int dev);
int libsmctrl_get_tpc_info_cuda(uint32_t *num_tpcs, int cuda_dev);

#ifdef __cplusplus
}
#endif

#endif
