/* Preloaded in place of the compute driver's event interface, so that a real library's events can
 * be tested. A GPU's events come from the test, which listens on /dev/shm/kfd-GPU_ID. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

struct version {
    uint32_t major, minor;
};
struct events {
    uint32_t gpu_id, fd;
};
#define GET_VERSION _IOR('K', 0x01, struct version)
#define OPEN_EVENTS _IOWR('K', 0x1f, struct events)

static int open_events(struct events *events) {
    struct sockaddr_un address = {AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    snprintf(address.sun_path, sizeof address.sun_path, "/dev/shm/kfd-%u", events->gpu_id);
    if (connect(fd, (struct sockaddr *)&address, sizeof address)) return -1;
    events->fd = fd;
    return fcntl(fd, F_SETFL, O_NONBLOCK);
}

int ioctl(int fd, unsigned long request, ...) {
    va_list list;
    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    if (request == OPEN_EVENTS) return open_events(argument);
    if (request != GET_VERSION) return syscall(SYS_ioctl, fd, request, argument);
    *(struct version *)argument = (struct version){1, 14};
    return 0;
}
