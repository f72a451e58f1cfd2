/* metrics.h: the table of what stacks can be weighed by. The views know only CPU time, so a metric
 * shows them a profile in which its own events stand in for the samples. */
#pragma once

#include "analysis/views.h"

typedef struct wl_stand_in wl_stand_in;

typedef struct wl_metric {
    const char *name, *title;
    const char *suffix; /* of the columns self_ and total_ */
    const char *unit;
    const char *analysis; /* what records it */
    bool (*is_available)(const wl_profile *profile);
    /* Adds the events in the query's range, weighed in billionths of the unit, and any notes. NULL
     * for CPU time. */
    void (*weigh)(wl_stand_in *stand_in, const wl_query *query, wl_report *notes);
    wl_event_kind kind; /* of the events that it weighs */
    bool is_whole_number;
    bool needs_times; /* of single events, and not only their sums */
    bool takes_power_model;
} wl_metric;

/* The first is CPU time. */
extern const wl_metric wl_metrics[];
extern const size_t wl_metric_count;

const wl_metric *wl_find_metric(const char *name, GError **error);

static inline const wl_metric *wl_metric_of(const wl_query *query)
{
    return query->metric ? query->metric : &wl_metrics[0];
}

/* Runs a view's builder with the query's metric. CPU time never fails for lack of data. */
bool wl_build_with_metric(wl_view_builder build, const wl_profile *profile, const wl_query *query,
                          wl_report *report, GError **error);

/* What wl_asm_frame_weights gives when the query has a metric. */
GArray *wl_metric_frame_weights(const wl_profile *profile, const wl_query *query);
