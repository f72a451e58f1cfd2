/* identities.h: numbers events so that those which differ only in time and size share a number. */
#pragma once

#include "profile/query.h"

/* What tells events apart, besides their process, track, label and detail. */
typedef enum {
    WL_BY_THREAD = 1 << 0,
    WL_BY_CPU = 1 << 1,
    WL_BY_STACK = 1 << 2,
    WL_IDENTITY_MASKS = 1 << 3,
} wl_identity_part;

typedef struct {
    uint32_t *of_event;
    GArray *examples; /* wl_event: the first with each identity */
} wl_identities;

/* The parts that a query's keys and filters look at. */
unsigned wl_identity_parts(const wl_query *query);

wl_identities *wl_identities_new(const wl_profile *profile, wl_event_kind kind, unsigned parts);
void wl_identities_free(wl_identities *identities);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_identities, wl_identities_free)
