/* selection.h: applies a query's filters and time range to a profile. */
#pragma once

#include "profile/query.h"

typedef struct wl_selection wl_selection;

/* Borrows both. */
wl_selection *wl_selection_new(const wl_profile *profile, const wl_query *query);
void wl_selection_free(wl_selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_selection, wl_selection_free)

/* Steps through the chosen events of a kind, cut to the time range. `position` starts at 0. */
/* Spans describe the machine, so of the filters only those on `cpu` apply to them. */
bool wl_selection_next(wl_selection *selection, wl_event_kind kind, guint *position,
                       wl_event *event);

/* Whether a location passes the filters on module, function, file and line. */
bool wl_selection_has_location(wl_selection *selection, uint32_t location);

bool wl_selection_has_cpu(wl_selection *selection, uint32_t cpu);

/* Where an event of the kind last stepped through happened: the innermost location of its stack, or
 * for a wake-up the innermost that is the user's own code. */
uint32_t wl_selection_leaf(wl_selection *selection, uint32_t stack);

/* All the locations of a stack (uint32_t), innermost first. They last until the next call. */
const GArray *wl_selection_stack(wl_selection *selection, uint32_t stack);
