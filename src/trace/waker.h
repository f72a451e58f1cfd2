/* waker.h: gives each of one CPU's exits from idle a cause and a cost.
 *
 * The interrupt that ends a sleep is traced before the exit on some machines and after it on
 * others, so clues are gathered from the entry into idle until a task runs or the CPU sleeps again.
 *
 *       asleep | awake for this cause | other tasks | shallow sleep | deep sleep | next wake-up
 *       cost:  +----------------------+             +---------------+ */
#pragma once

#include "trace/firings.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    const wl_scene *scene;
    uint32_t cpu;
    uint64_t shallow_sleep_ns;
    /* The search for a cause. */
    bool is_seeking, was_polling, was_flagged;
    unsigned interrupts;
    wl_clue clue;
    wl_blame suspect;
    uint64_t suspect_serial, seen_serial;
    /* The last wake-up. */
    bool has_wakeup, is_counted;
    wl_blame blame; /* none while it is being sought */
    uint64_t time_ns, cost_ns;
    uint64_t charged_ns, charge_end_ns; /* the span that is still to be added to the cost */
} wl_waker;

void wl_waker_sleep(wl_waker *waker, uint64_t now_ns, bool is_polling);
void wl_waker_wake(wl_waker *waker, uint64_t now_ns);

/* Another CPU wakes this one by a write to memory that it watches, with no interrupt. */
void wl_waker_flag(wl_waker *waker);

/* Call it after each event that may have changed the CPU's firing. */
void wl_waker_consider(wl_waker *waker, const wl_firing *firing, wl_trace_type type);

/* The CPU leaves the idle task for `task`; `waking` is why that was woken, if it is known. */
void wl_waker_run(wl_waker *waker, wl_blame waking, wl_traced_task task, bool are_wakings_traced);

/* The CPU goes from one task to another, which the wake-up is not to blame for. */
void wl_waker_pass_on(wl_waker *waker, uint64_t now_ns);

/* Writes the wake-up and its cost so far. Unless `is_final`, one still being sought must wait. */
void wl_waker_flush(wl_waker *waker, uint64_t now_ns, bool is_final);
