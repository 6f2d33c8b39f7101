/* Right: the standard headers give what they give to gcc on Linux. */
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <time.h>
#ifndef PIPE_BUF
#define PIPE_BUF 512
#endif
struct acme_job { char line[PIPE_BUF], user[LOGIN_NAME_MAX]; clockid_t clock; struct itimerspec due; };
#define ACME_CLOCK CLOCK_MONOTONIC
#define ACME_TICKS CLOCKS_PER_SEC
#define ACME_FASTEST INT_FAST16_MAX
#define ACME_LEAST INT_LEAST16_MIN
#define ACME_FIRST_LETTER WCHAR_MIN
#define ACME_TINY FLT_TRUE_MIN
int acme_submit(const struct acme_job *job);
