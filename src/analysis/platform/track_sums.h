/* track_sums.h: adds up the spans of one kind of track, within a query's time range. */
#pragma once

#include "profile/query.h"

/* How finely a track's spans are told apart. */
typedef enum {
    WL_SUM_BY_TRACK,
    WL_SUM_BY_STATE,
    WL_SUM_BY_NUMBER,
} wl_sum_by;

typedef struct {
    const char *name, *role, *origin; /* the track's, borrowed from the profile; role may be NULL */
    const char *state;                /* of the first span; may be NULL */
    uint32_t track;
    uint64_t amount, entries; /* WL_UNKNOWN if that of any span is */
    uint64_t suspended_ns;    /* the part of `amount` in the state "suspended" */
    uint64_t track_amount;    /* of all the track's sums */
    uint64_t covered_ns;      /* the time for which there are spans */
    /* Of the spans' numbers; NAN if they have none. The mean is over time. */
    double first, last, least, most, mean;
    /* Private. */
    uint64_t end_ns, numbered_ns;
} wl_track_sum;

/* wl_track_sum, in order of first sight. */
GArray *wl_sum_tracks(const wl_profile *profile, const wl_query *query, wl_track_kind kind,
                      wl_sum_by by);
