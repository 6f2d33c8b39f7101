#pragma once
#include <stddef.h>

/* The guards are glibc's, whose other headers define these too. */
#ifndef __time_t_defined
#define __time_t_defined 1
typedef __INT64_TYPE__ time_t;
#endif

#ifndef __clock_t_defined
#define __clock_t_defined 1
typedef long clock_t;
#endif

#ifndef _STRUCT_TIMESPEC
#define _STRUCT_TIMESPEC 1
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
#endif

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
#ifndef _WIN32
    long tm_gmtoff;
    const char *tm_zone;
#endif
};

#ifdef __linux__
#ifndef __clockid_t_defined
#define __clockid_t_defined 1
typedef int clockid_t;
#endif

#ifndef __timer_t_defined
#define __timer_t_defined 1
typedef void *timer_t;
#endif

#ifndef __itimerspec_defined
#define __itimerspec_defined 1
struct itimerspec {
    struct timespec it_interval, it_value;
};
#endif

#define CLOCKS_PER_SEC ((clock_t)1000000)
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_BOOTTIME 7
#endif
