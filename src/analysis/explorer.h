/* explorer.h: answers many questions about one profile, each at a cost that follows the size of the
 * answer rather than the length of the run. It builds its indexes when a question first needs them.
 * One thread at a time may use it. */
#pragma once

#include "analysis/timeline/timeline.h"
#include "analysis/views.h"

typedef struct wl_explorer wl_explorer;

/* Borrows the profile, which may gain names, source and code meanwhile, but no events. */
wl_explorer *wl_explorer_new(const wl_profile *profile);
void wl_explorer_free(wl_explorer *explorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_explorer, wl_explorer_free)

/* The same report as wl_run_view gives. */
wl_report *wl_explorer_report(wl_explorer *explorer, const wl_view *view, const wl_query *query,
                              GError **error);

/* The explorer's own. */
wl_timeline *wl_explorer_timeline(wl_explorer *explorer);
