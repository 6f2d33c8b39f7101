/* What the files of the AMD SMI double share. They replace the functions that need more than a pattern. */
#include "release.h"

#define OK AMDSMI_STATUS_SUCCESS
#define PROCESSOR double_handle_argument("amdsmi_processor_handle", processor)
#define SOCKET double_handle_argument("amdsmi_socket_handle", socket)
#define LIST(...) (DOUBLE_LIST(__VA_ARGS__) ? double_status() : AMDSMI_STATUS_INSUFFICIENT_SIZE)

/* Two sockets with a GPU each, made anew by each init. The second also has a CPU and a core. */
extern struct double_handle *double_gpus[2], *double_cpu, *double_core;
/* Counters, watches and trees, none of which may be left at shutdown. */
extern int double_open;
