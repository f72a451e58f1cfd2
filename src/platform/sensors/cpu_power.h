/* cpu_power.h: what cpuidle and cpufreq say about a CPU. See sysfs.h for `root`. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A path format that takes the CPU's number. */
#define WL_CPU_FOLDER "/sys/devices/system/cpu/cpu%u"

typedef struct {
    char *name;                   /* "stateN" if the kernel gives none */
    uint64_t target_residency_ns; /* the shortest sleep that pays off; 0 if not given */
} wl_idle_state;

/* wl_idle_state by index; empty with no cpuidle driver. The array owns the names. */
GArray *wl_idle_states(const char *root, uint32_t cpu);

/* 0 if unknown. */
uint32_t wl_cpu_frequency_khz(const char *root, uint32_t cpu);

/* Whether the kernel picks the frequency, and so fires power:cpu_frequency. */
bool wl_cpufreq_emits_events(const char *root, uint32_t cpu);
