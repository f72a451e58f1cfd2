/* cpu_ledger.h: checks sampled time against the time that threads really spent on a CPU.
 *
 * A sampler misses threads that run for less than its period, and all kernel time that permissions
 * hide. Context-switch records miss neither, so the difference is written as time of its own. */
#pragma once

#include "collect/source.h"

typedef enum {
    WL_SAMPLING_CYCLES,
    WL_SAMPLING_CLOCK,
    WL_SAMPLING_USER_CLOCK, /* its ticks in the kernel give no sample */
} wl_sampling;

typedef struct wl_cpu_ledger wl_cpu_ledger;

wl_cpu_ledger *wl_cpu_ledger_new(wl_recording *recording, uint64_t period_ns, wl_sampling sampling);
void wl_cpu_ledger_free(wl_cpu_ledger *ledger);

/* Takes a context switch, an exec, an exit or a loss. */
void wl_cpu_ledger_update(wl_cpu_ledger *ledger, guint cpu_index, const wl_perf_record *record);

/* The thread of a sample, with its account brought up to that moment. */
wl_thread *wl_cpu_ledger_thread(wl_cpu_ledger *ledger, const wl_sample *sample);

/* The CPU time that the sample stands for. Call it after wl_cpu_ledger_thread. */
uint64_t wl_cpu_ledger_take_sample(wl_cpu_ledger *ledger, const wl_sample *sample);

/* Writes what is left of the time of threads that have ended. */
void wl_cpu_ledger_settle(wl_cpu_ledger *ledger, uint64_t now_ns, bool is_last);
