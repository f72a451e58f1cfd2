/* timeline.h: what threads and the machine did over time, in rows cut into columns.
 *
 * A row is indexed when it is first asked for; after that, an answer costs what its columns cost.
 * One thread at a time may use a timeline. */
#pragma once

#include "profile/query.h"

typedef struct wl_timeline wl_timeline;

enum {
    WL_MOST_PIXELS = 4096
};

/* What a value is; see docs/api.md. */
typedef enum {
    WL_ROW_ACTIVITY,
    WL_ROW_STATES,
    WL_ROW_RATE,
    WL_ROW_LEVEL,
} wl_row_kind;

typedef struct {
    const char *name;
    unsigned rank;
    double *values; /* one for each column; NAN is unknown */
} wl_series;

typedef struct {
    const char *id, *group, *name;
    const char *unit, *filter; /* may be NULL */
    wl_row_kind kind;
    double max;
    GArray *series; /* wl_series; NULL for a row whose values were not asked for */
} wl_chart_row;

typedef struct {
    uint64_t from_ns, to_ns;
    unsigned pixels;
    GArray *rows; /* wl_chart_row */
} wl_chart;

typedef struct {
    const char *name;
    char *value;
} wl_fact;

typedef struct {
    uint64_t start_ns, duration_ns;
    char *title;
    GArray *facts; /* wl_fact */
    GArray *stack; /* wl_location, innermost first */
} wl_moment;

/* Borrows the profile, which may gain names meanwhile, but no events. */
wl_timeline *wl_timeline_new(const wl_profile *profile);
void wl_timeline_free(wl_timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_timeline, wl_timeline_free)

const wl_profile *wl_timeline_profile(const wl_timeline *timeline);

/* Every row, with values for some. The chart's texts last until the timeline is next used. */
wl_chart *wl_timeline_chart(wl_timeline *timeline, const wl_query *query, unsigned pixels,
                            unsigned first_row, unsigned row_count);
void wl_chart_free(wl_chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_chart, wl_chart_free)

/* Finds the event of a row that fills most of the query's range, or else sets NULL. Fails if there
 * is no such row. */
bool wl_timeline_moment(wl_timeline *timeline, const wl_query *query, const char *row_id,
                        wl_moment **moment, GError **error);
void wl_moment_free(wl_moment *moment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_moment, wl_moment_free)
