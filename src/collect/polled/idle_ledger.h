/* idle_ledger.h: turns readings of one CPU's idle totals into spans. Pure arithmetic.
 *
 * cpuidle counts a sleep when it ends; /proc/stat counts it as it goes, but not its depth. So idle
 * time that no state has claimed is held back, and is named when the sleep ends:
 *
 *   readings      |        |        |        |
 *   the CPU       ##.##..........................##
 *   /proc/stat        0.5      1.0      1.0      0.4
 *   cpuidle           0.1      0        0        2.8    0.4 + 1.0 + 1.0 of it are paid back */
#pragma once

#include "capture/record.h"
#include "platform/sensors/idle_counters.h"

enum {
    WL_LEDGER_ACTIVE = -1,
    WL_LEDGER_IDLE = -2, /* asleep, at an unknown depth */
    WL_LEDGER_MOST_DEBTS = 60,
};

typedef struct {
    uint64_t time_ns, duration_ns;
    int state; /* cpuidle's index, or one of the two above */
    uint64_t amount_ns;
    uint64_t entries; /* or WL_UNKNOWN */
} wl_idle_part;

/* Starts out zeroed, but for `put` and its context. The parts of a span never exceed it. */
typedef struct {
    void (*put)(void *context, const wl_idle_part *part);
    void *context;
    bool has_reading;
    uint64_t read_ns;
    wl_idle_totals last;
    size_t debt_count;
    wl_idle_part debts[WL_LEDGER_MOST_DEBTS];
} wl_idle_ledger;

/* Fails if the totals cannot follow those before; the ledger then starts afresh from them. */
bool wl_idle_ledger_advance(wl_idle_ledger *ledger, uint64_t now_ns, const wl_idle_totals *totals);

/* Puts what is held back, at the end or before a gap. */
void wl_idle_ledger_close(wl_idle_ledger *ledger);
