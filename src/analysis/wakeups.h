/* wakeups.h: what woke the CPUs, in all and by cause. */
#pragma once

#include "analysis/table.h"
#include "profile/query.h"

/* Each is WL_UNKNOWN where the result cannot tell. */
typedef struct {
    uint64_t all, of_target, of_collector, unexplained;
} wl_wakeup_totals;

wl_wakeup_totals wl_total_wakeups(const wl_profile *profile, const wl_query *query);

/* Warns if they are many. */
void wl_note_unknown_causes(wl_report *report, wl_wakeup_totals totals);

/* A count over the query's elapsed time, shared among so many cores. */
void wl_put_rate(wl_table *table, uint64_t count, const wl_profile *profile, const wl_query *query,
                 uint64_t cores);

/* Adds a table of causes, the costliest first, of at most `most_rows`. */
wl_table *wl_add_wakeup_table(wl_report *report, const char *name, const wl_profile *profile,
                              const wl_query *query, guint most_rows);
