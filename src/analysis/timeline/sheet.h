/* sheet.h: the rows that a timeline has under one set of filters. Private to this folder. */
#pragma once

#include "analysis/timeline/identities.h"
#include "analysis/timeline/lanes.h"

typedef struct {
    const wl_row_type *type;
    char *id, *name, *filter;
    GPtrArray *lanes; /* wl_lane; several only in the row that sums up the less busy threads */
    bool is_whole;    /* it shows all of one lane, and so can share that lane's curves */
    GArray *curves;   /* if not; made by others on first need */
} wl_row;

/* Made on first need, and kept from one sheet to the next. */
typedef struct {
    wl_identities *of[WL_EVENT_KINDS][WL_IDENTITY_MASKS];
} wl_identity_cache;

typedef struct {
    GArray *rows; /* wl_row */
    /* For each kind that is filtered, which identities pass. */
    const wl_identities *identities[WL_EVENT_KINDS];
    bool *passes[WL_EVENT_KINDS];
} wl_sheet;

/* Borrows the lanes and the cache. Of the query, only the filters count. */
wl_sheet *wl_sheet_new(const wl_lanes *lanes, wl_identity_cache *cache, const wl_query *query);
void wl_sheet_free(wl_sheet *sheet);

/* A lane's event and its piece, or NULL if the filters leave it out. */
static inline const wl_event *wl_sheet_event(const wl_sheet *sheet, const wl_lane *lane,
                                             guint index, wl_piece *piece)
{
    uint32_t position = g_array_index(lane->positions, uint32_t, index);
    const bool *passes = sheet->passes[lane->kind];
    if (passes && !passes[sheet->identities[lane->kind]->of_event[position]])
        return NULL;
    const wl_event *event = &g_array_index(lane->events, wl_event, position);
    return wl_measure(lane->type, event, piece) ? event : NULL;
}

/* Such as "worker (4012)". The caller frees it. */
char *wl_thread_title(const wl_profile *profile, uint32_t thread);

/* moment.c: the event of a row that fills most of the query's range, or NULL. */
wl_moment *wl_find_moment(const wl_profile *profile, const wl_sheet *sheet, const wl_row *row,
                          const wl_query *query);
