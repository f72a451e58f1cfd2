/* flags.h: a JVM's -XX: switches. */
#pragma once

#include "hotspot/jvm.h"

/* The address of each switch's byte; 0 where this version has no such switch. */
typedef struct {
    uint64_t debug_non_safepoints, counters;
    uint64_t compressed_pointers, compressed_classes, compact_headers, zgc, generational_zgc;
    bool has_asked_for_lines; /* DebugNonSafepoints is among the JVM's own options */
} wl_jvm_flags;

wl_jvm_flags wl_jvm_find_flags(const wl_jvm *jvm);

bool wl_jvm_flag_is_on(const wl_jvm *jvm, uint64_t flag);

/* Only for a switch that the JVM copes with changing at any time. */
bool wl_jvm_set_flag(const wl_jvm *jvm, uint64_t flag, bool is_on);
