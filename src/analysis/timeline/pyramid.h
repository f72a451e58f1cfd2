/* pyramid.h: sums of like events over ever larger blocks of time, so that any range is a few blocks
 * and the single events at its edges. */
#pragma once

#include "analysis/timeline/identities.h"

typedef struct wl_pyramid wl_pyramid;

/* Borrows the profile. `parts` are of wl_identity_part. */
wl_pyramid *wl_pyramid_new(const wl_profile *profile, wl_event_kind kind, unsigned parts);
void wl_pyramid_free(wl_pyramid *pyramid);

/* Events (wl_event) that a view which only adds them up cannot tell from the real ones, under a
 * query with this range of time. They come in the same order of first sight, so ties fall alike. */
GArray *wl_pyramid_events(wl_pyramid *pyramid, const wl_query *query);
