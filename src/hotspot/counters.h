/* counters.h: the counters that a JVM keeps for jstat, such as "sun.gc.collector.0.time". */
#pragma once

#include "hotspot/jvm.h"

typedef struct wl_jvm_counters wl_jvm_counters;

wl_jvm_counters *wl_jvm_counters_new(const wl_jvm *jvm);
void wl_jvm_counters_free(wl_jvm_counters *counters);

/* Learns of the counters that were added since the last call. A JVM adds them as it starts, and has
 * none with -XX:-UsePerfData. */
void wl_jvm_counters_update(wl_jvm_counters *counters);

/* The address of a counter's value, which is a 64-bit number or a string; 0 if there is none. */
uint64_t wl_jvm_counter(const wl_jvm_counters *counters, const char *name);

/* NULL if there is none. The JVM cuts it at 1,024 bytes. The caller frees it. */
char *wl_jvm_counter_text(const wl_jvm_counters *counters, const char *name);
