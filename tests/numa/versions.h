/* libnuma's header, and two functions as they were in its first ELF version. */
#include <numa.h>

int numa_node_to_cpus_v1(int node, unsigned long *words, int bytes);
int numa_sched_getaffinity_v1(pid_t process, unsigned bytes, unsigned long *words);
