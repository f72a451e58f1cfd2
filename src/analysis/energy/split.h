/* split.h: shares the total energy out over the CPU time, with idle apart. */
#pragma once

#include "analysis/energy/budget.h"

typedef enum {
    WL_SPLIT_BY_TIME,
    WL_SPLIT_BY_FIT,
    WL_SPLIT_BY_MODEL,
} wl_split_method;

enum {
    WL_WORK_KINDS = WL_EVENTS_OTHER_CPU + 1
};

typedef struct {
    /* The CPU events in the time range, by kind. Weights are nanojoules, and the count is 1 if the
     * total covers the event, else 0. These and the next two add up to the total. */
    GArray *events[WL_WORK_KINDS];
    uint64_t idle_nj, unattributed_nj;
    uint64_t unattributed_ns; /* busy time that no process explains */
    bool knows_idle;          /* the CPUs' states were recorded */
    wl_split_method method;
    double idle_w, core_w; /* of a fit */
} wl_split;

/* The budget must have a total. */
wl_split *wl_split_new(const wl_profile *profile, const wl_query *query, const wl_budget *budget);
void wl_split_free(wl_split *split);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_split, wl_split_free)
