/* grouping.h: sorts the chosen events, and the places in their stacks, into groups by keys. */
#pragma once

#include "profile/selection.h"

/* The chosen events that have the same stack and the same values of the keys that describe events.
 */
typedef struct {
    uint32_t event_part;
    uint32_t stack;
    uint64_t weight;
    uint64_t count;
    uint64_t wakeups;
} wl_bundle;

typedef struct wl_tuples wl_tuples;

typedef struct {
    const wl_profile *profile;
    wl_selection *selection;
    wl_key_list keys;
    GArray *bundles; /* wl_bundle */
    uint64_t weight; /* of them all */
    /* Private. */
    wl_tuples *event_parts, *location_parts;
    uint32_t *part_of_location;
    wl_index *group_index;
    GArray *groups;
} wl_grouping;

/* Borrows the profile and the query. `keys` is a list such as "function,module" that follows those
 * of `first`, which may be NULL. */
wl_grouping *wl_grouping_new(const wl_profile *profile, const wl_query *query, wl_event_kind kind,
                             const wl_key_list *first, const char *keys);
void wl_grouping_free(wl_grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_grouping, wl_grouping_free)

static inline const wl_bundle *wl_bundle_at(const wl_grouping *grouping, guint index)
{
    return &g_array_index(grouping->bundles, wl_bundle, index);
}

/* Groups are numbered from 0 in order of first sight. */
uint32_t wl_grouping_group(wl_grouping *grouping, const wl_bundle *bundle, uint32_t location);

/* A group's value of the key at that position. */
uint32_t wl_grouping_value(const wl_grouping *grouping, uint32_t group, size_t key);

typedef struct {
    uint32_t group;
    uint64_t self;  /* the weight of events that happened in the group */
    uint64_t total; /* and of those that passed through it, each counted once */
    uint64_t count; /* of the events in `self` */
    guint last_bundle;
} wl_group_sum;

/* wl_group_sum, heaviest first. Without `wants_totals`, callers are ignored. */
GArray *wl_grouping_sums(wl_grouping *grouping, bool wants_totals);
