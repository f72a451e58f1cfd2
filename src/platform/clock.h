/* clock.h: the system's clocks, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

#define WL_NS_PER_S UINT64_C(1000000000)
#define WL_NS_PER_MS UINT64_C(1000000)

static inline uint64_t wl_timespec_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * WL_NS_PER_S + (uint64_t)time.tv_nsec;
}

static inline uint64_t wl_timeval_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * WL_NS_PER_S + (uint64_t)time.tv_usec * 1000;
}

static inline struct timespec wl_ns_timespec(uint64_t time_ns)
{
    return (struct timespec){(time_t)(time_ns / WL_NS_PER_S), (long)(time_ns % WL_NS_PER_S)};
}

static inline uint64_t wl_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return wl_timespec_ns(now);
}

/* The clock of every event in a recording. */
static inline uint64_t wl_now_ns(void)
{
    return wl_clock_ns(CLOCK_MONOTONIC);
}
