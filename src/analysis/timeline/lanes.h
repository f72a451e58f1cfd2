/* lanes.h: a profile's events, dealt out by thread and by track. Private to this folder. */
#pragma once

#include "analysis/timeline/row_types.h"

/* The events that tell something about one thread, one track and so on. */
typedef struct {
    const wl_row_type *type;
    wl_event_kind kind;
    uint32_t owner; /* the thread or track; for wake-ups, 1 if they are only the target's */
    const GArray *events;
    GArray *positions; /* uint32_t, in `events` */
    double amount;     /* of them all */
    double peak;       /* of a level */
    /* Kept here for others, who make them on first need. */
    GArray *curves, *blocks;
} wl_lane;

typedef struct {
    const wl_profile *profile;
    GPtrArray *all; /* wl_lane, in the order shown; none is empty */
    /* Private. */
    GArray *suspends, *labels;
    wl_index *label_index;
} wl_lanes;

wl_lanes *wl_lanes_new(const wl_profile *profile);
void wl_lanes_free(wl_lanes *lanes);

/* The place of a state or a cause among all those in rows of a type. Being awake is 0. */
unsigned wl_lanes_rank(const wl_lanes *lanes, const wl_row_type *type, uint32_t label);

static inline bool wl_is_of_target(const wl_profile *profile, const wl_event *event)
{
    return !wl_process_at(profile, wl_thread_at(profile, event->thread)->process)->is_bystander;
}
