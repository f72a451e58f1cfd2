/* burn.h: uses a fixed amount of CPU time, however fast or busy the machine is. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NOINLINE __attribute__((noinline, noclone, unused))
#define INLINE inline __attribute__((always_inline))

/* After a call, keeps it from becoming a tail call. */
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

static INLINE double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static NOINLINE void burn(double seconds)
{
    double end = cpu_seconds() + seconds;
    uint64_t state = 1;
    /* Reading this clock is a system call, so it is rare. */
    do {
        for (int i = 0; i < 200000; i++) {
            state = state * state % 1000003 + 7; /* the hot line */
            __asm__ volatile("" : "+r"(state));
        }
    } while (cpu_seconds() < end);
}
