/* idle_counters.h: the kernel's own totals of each CPU's sleep. Reading them wakes no CPU. */
#pragma once

#include "platform/machine.h"

enum {
    WL_MOST_IDLE_STATES = 10 /* CPUIDLE_STATE_MAX */
};

typedef struct {
    /* From /proc/stat, in steps of 10 ms; it includes a sleep in progress. */
    bool has_idle;
    uint64_t idle_ns;
    /* From cpuidle, which counts a sleep only when it ends. */
    size_t state_count;
    uint64_t time_ns[WL_MOST_IDLE_STATES], usage[WL_MOST_IDLE_STATES];
} wl_idle_totals;

typedef struct wl_idle_counters wl_idle_counters;

/* Borrows the machine, whose CPUs the indexes below refer to. */
wl_idle_counters *wl_idle_counters_new(const wl_machine *machine);
void wl_idle_counters_free(wl_idle_counters *counters);

/* wl_idle_state: those whose counters can be read. Borrowed. */
const GArray *wl_idle_counters_states(const wl_idle_counters *counters, guint cpu_index);

/* Reads /proc/stat, for the calls below. Android keeps it from plain users. */
bool wl_idle_counters_refresh(wl_idle_counters *counters);

/* Fails for a CPU that is offline, or whose counters are garbage. */
bool wl_idle_counters_read(const wl_idle_counters *counters, guint cpu_index,
                           wl_idle_totals *totals);
