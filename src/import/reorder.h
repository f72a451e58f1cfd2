/* reorder.h: puts events back in time order, if none is more than a few thousand places off. */
#pragma once

#include "trace/decoder.h"

/* An event with its own copy of its texts. */
typedef struct {
    wl_trace_event event; /* `point` is NULL for one that the tracker has no use for */
    uint32_t tgid;
    bool follows_loss; /* on its CPU */
    char task[WL_TRACE_TEXT_BYTES];
    char texts[WL_TRACE_FIELDS][WL_TRACE_TEXT_BYTES];
} wl_held_event;

typedef struct wl_reorder wl_reorder;

wl_reorder *wl_reorder_new(void);
void wl_reorder_free(wl_reorder *queue);

bool wl_reorder_is_full(const wl_reorder *queue);

/* A place for the caller to fill, after all that are not later. The queue must not be full. */
wl_held_event *wl_reorder_insert(wl_reorder *queue, uint64_t time_ns);

/* Removes the earliest, which stays valid until the next insertion. NULL if there is none. */
const wl_held_event *wl_reorder_pop(wl_reorder *queue);
