/* stand_in.h: a profile whose CPU events are those of a metric. It shares the rest with the real
 * one, but may add stacks and threads of its own. Private to this folder. */
#pragma once

#include "analysis/metrics/metrics.h"

struct wl_stand_in {
    wl_profile profile;
    const wl_profile *real;
    GStringChunk *names;
    GArray *real_frames; /* uint32_t: for each added frame, the one that it is cut from, or 0 */
};

/* Starts with no CPU events. Borrows the profile, which must not change meanwhile. */
wl_stand_in *wl_stand_in_new(const wl_profile *real);
void wl_stand_in_free(wl_stand_in *stand_in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_stand_in, wl_stand_in_free)

/* Adds an event that is already cut to the query's range. One that weighs nothing is left out. */
void wl_stand_in_add(wl_stand_in *stand_in, wl_event event, uint64_t weight);

/* A stack of one function, and a thread alone in its process, that exist only by name. */
uint32_t wl_stand_in_named_stack(wl_stand_in *stand_in, const char *name);
uint32_t wl_stand_in_named_thread(wl_stand_in *stand_in, const char *name);

/* The outer part of a stack, down to one of its locations. */
uint32_t wl_stand_in_cut_stack(wl_stand_in *stand_in, uint32_t stack, uint32_t location);
