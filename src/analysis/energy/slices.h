/* slices.h: the machine's energy through time, in slices that are in order and do not overlap. */
#pragma once

#include "profile/query.h"

typedef struct {
    uint64_t start_ns, end_ns;
    double energy_uj;
    double idle_uj; /* the part that no work caused, if a model tells */
} wl_slice;

static inline wl_slice *wl_slice_at(const GArray *slices, guint index)
{
    return &g_array_index(slices, wl_slice, index);
}

static inline uint64_t wl_slice_ns(const wl_slice *slice)
{
    return slice->end_ns - slice->start_ns;
}

static inline GArray *wl_slices_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(wl_slice));
}

typedef struct {
    uint64_t energy_uj, covered_ns;
} wl_slices_sum;

wl_slices_sum wl_sum_slices(const GArray *slices);

/* The sum of two meters, over the time that both cover. The caller frees it. */
GArray *wl_add_slices(const GArray *first, const GArray *second);

/* Steps through the slices that an event touches: `wl_overlap at = wl_overlaps(slices, event)`,
 * then `while (wl_next_overlap(&at))`. */
typedef struct {
    guint index;
    double share; /* of the event */
    /* Private. */
    const GArray *slices;
    uint64_t start_ns, end_ns;
    guint next;
} wl_overlap;

wl_overlap wl_overlaps(const GArray *slices, const wl_event *event);
bool wl_next_overlap(wl_overlap *overlap);
