/* cpu_counters.h: free-running counters of one CPU, such as msr/aperf, read together.
 *
 * Reading interrupts that CPU, once for each group. The kernel groups only one hardware PMU with
 * software ones such as msr, so add the hardware's counters first. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define WL_PMU_FOLDER "/sys/bus/event_source/devices/%s"

enum {
    WL_MOST_CPU_COUNTERS = 24
};

typedef struct {
    uint64_t time_ns; /* for how long they have counted; it stops if the CPU goes offline */
    uint64_t counts[WL_MOST_CPU_COUNTERS];
} wl_cpu_counts;

typedef struct wl_cpu_counters wl_cpu_counters;

wl_cpu_counters *wl_cpu_counters_new(uint32_t cpu);
void wl_cpu_counters_free(wl_cpu_counters *counters);

/* The event's position in `counts`, or -1 with errno set: ENOENT if the PMU does not list it. */
int wl_cpu_counters_add(wl_cpu_counters *counters, const char *root, const char *pmu,
                        const char *event);

bool wl_cpu_counters_read(const wl_cpu_counters *counters, wl_cpu_counts *counts);
