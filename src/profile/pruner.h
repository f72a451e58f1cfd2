/* pruner.h: cuts each sampled stack down to its two ends, which is all that a digest reads.
 *
 * Most of a long capture is the nodes between them, and a digest that took them all would grow with
 * the run. It takes two passes over the records, since a stack is written before it is used. */
#pragma once

#include <glib.h>

#include "capture/record.h"

typedef struct wl_pruner wl_pruner;

wl_pruner *wl_pruner_new(void);
void wl_pruner_free(wl_pruner *pruner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_pruner, wl_pruner_free)

/* Takes the first pass. */
wl_sink wl_pruner_survey(wl_pruner *pruner);

/* Takes the same records again and passes them on. If wake-ups have stacks, it changes nothing,
 * because a wake-up is charged to a frame in the middle. */
wl_sink wl_pruner_filter(wl_pruner *pruner, wl_sink out);
