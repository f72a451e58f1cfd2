/* trust.h: how far a result can be trusted. */
#pragma once

#include "analysis/table.h"
#include "profile/query.h"

/* Of the CPU time that a query chooses. */
typedef struct {
    uint64_t cpu_ns;
    uint64_t samples;
    uint64_t complete_samples; /* WL_UNKNOWN if stacks were not recorded */
    uint64_t sampled_ns;
    uint64_t named_ns; /* of sampled_ns */
    uint64_t hidden_kernel_ns;
    uint64_t unsampled_ns;
    uint32_t commonest_cut;      /* the module that says why, or 0 */
    uint32_t least_named_module; /* the one with the most time that has no name, or 0 */
} wl_coverage;

wl_coverage wl_measure_coverage(const wl_profile *profile, const wl_query *query);

/* Whether the samples have callers, so that totals are known. */
bool wl_has_stacks(const wl_profile *profile);

/* The recorder's own notes, and what it lost. */
void wl_add_recording_notes(wl_report *report, const wl_profile *profile);
void wl_add_coverage_notes(wl_report *report, const wl_profile *profile, const wl_query *query);
