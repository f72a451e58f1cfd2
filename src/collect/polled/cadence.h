/* cadence.h: picks the ticks on which something is read: both ends, and every so many between. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "platform/clock.h"

enum {
    WL_RARELY = 10 /* ticks */
};

typedef struct {
    uint64_t now_ns;
    uint64_t index; /* 0 at the start */
    bool is_last;
    bool follows_suspend;
    int64_t suspended_ns; /* since boot */
} wl_tick;

/* Advances a tick that starts out zeroed. */
static inline void wl_tick_advance(wl_tick *tick, uint64_t now_ns, bool is_last)
{
    const int64_t least_suspend_ns = 50 * WL_NS_PER_MS;
    /* Boot time is read first, so that a delay between the two cannot pass for a suspend. */
    int64_t suspended_ns = (int64_t)wl_clock_ns(CLOCK_BOOTTIME);
    suspended_ns -= (int64_t)wl_now_ns();
    bool is_first = tick->now_ns == 0;
    *tick = (wl_tick){
        .now_ns = now_ns,
        .index = is_first ? 0 : tick->index + 1,
        .is_last = is_last,
        .follows_suspend = !is_first && suspended_ns - tick->suspended_ns > least_suspend_ns,
        .suspended_ns = is_first ? suspended_ns : MAX(suspended_ns, tick->suspended_ns),
    };
}

/* A suspend makes everything due, because no span may reach across one. */
static inline bool wl_tick_is_due(const wl_tick *tick, uint64_t every)
{
    return tick->index % every == 0 || tick->is_last || tick->follows_suspend;
}
