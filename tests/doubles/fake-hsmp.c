/* Preloaded in place of two AMD CPUs and their HSMP driver, so that a real library's CPU functions
 * can be tested on any x86-64 host. The test plays the firmware, through files in /dev/shm:
 *
 *   hsmp-cpuid  the family and model, as CPUID packs them
 *   hsmp-N      the answer to command N: an errno, and then up to three words
 *   hsmp-log    gets a line for each command: its number, its socket and its argument */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

struct message {
    uint32_t command;
    uint16_t arguments, answers;
    uint32_t words[8];
    uint16_t socket;
};
#define SEND _IOWR(0xf8, 0, struct message)

enum { THREADS_PER_CORE = 2, THREADS_PER_SOCKET = 4, TRAP_FLAG = 0x100 };

/* Reads up to four numbers, of which those that the file lacks are 0. */
static void read_numbers(const char *path, unsigned numbers[4]) {
    FILE *file = fopen(path, "r");
    for (int i = 0; i < 4; i++)
        if (!file || fscanf(file, "%u", &numbers[i]) != 1) numbers[i] = 0;
    if (file) fclose(file);
}

static int send_to_firmware(struct message *message) {
    int earlier_errno = errno;
    FILE *log = fopen("/dev/shm/hsmp-log", "a");
    fprintf(log, "%u %u %u\n", message->command, message->socket, message->words[0]);
    fclose(log);

    char path[32];
    unsigned answer[4];
    snprintf(path, sizeof path, "/dev/shm/hsmp-%u", message->command);
    read_numbers(path, answer);
    errno = answer[0] ? (int)answer[0] : earlier_errno;
    if (answer[0]) return -1;
    for (int i = 0; i < message->answers && i < 3; i++) message->words[i] = answer[i + 1];
    return 0;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list list;
    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    return request == SEND ? send_to_firmware(argument) : syscall(SYS_ioctl, fd, request, argument);
}

static unsigned identity[4];
static bool has_asked_for_threads;

/* Runs after each instruction, and answers in place of the next one if that is CPUID. */
static void step(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const unsigned char *next = (const unsigned char *)registers[REG_RIP];
    if (next[0] != 0x0f || next[1] != 0xa2) return;
    uint32_t leaf = registers[REG_RAX];
    bool asks_for_highest_leaf = leaf == 0 || leaf == 0x80000000;
    registers[REG_RAX] = asks_for_highest_leaf ? leaf + 0x20 : identity[0];
    registers[REG_RBX] = THREADS_PER_SOCKET << 16 | (THREADS_PER_CORE - 1) << 8;
    registers[REG_RCX] = THREADS_PER_SOCKET - 1;
    registers[REG_RIP] += 2;
    /* Stepping is slow, so it ends with the last question, which follows that about threads. */
    if (has_asked_for_threads && !asks_for_highest_leaf) registers[REG_EFL] &= ~TRAP_FLAG;
    has_asked_for_threads |= leaf == 0x8000001e;
}

/* The library starts only if CPUID shows a recent CPU of AMD's. Not every host can make that
 * instruction fault, so its start is run one instruction at a time. */
int esmi_init(void) {
    Dl_info caller;
    dladdr(__builtin_return_address(0), &caller);
    int (*real)(void) = dlsym(dlopen(caller.dli_fname, RTLD_NOW | RTLD_NOLOAD), "esmi_init");
    read_numbers("/dev/shm/hsmp-cpuid", identity);
    has_asked_for_threads = false;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, NULL);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
    int status = real();
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~TRAP_FLAG);
    return status;
}
