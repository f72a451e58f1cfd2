/* ranges.h: finds the innermost of many ranges, which may nest, that holds a position. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t start;
    uint64_t end;   /* one past the last position */
    uint64_t reach; /* the furthest end so far in sorted order, which stops a search early */
    uint32_t value;
} wl_range;

/* An empty array of wl_range. Add to it, sort it once, then search it. */
GArray *wl_ranges_new(void);
void wl_ranges_add(GArray *ranges, uint64_t start, uint64_t end, uint32_t value);
void wl_ranges_sort(GArray *ranges);

/* Of the ranges that hold a position, the one that starts last, and of those the one added last.
 * NULL if there is none. */
const wl_range *wl_ranges_find(const GArray *ranges, uint64_t position);

/* The first start beyond a position, or UINT64_MAX. */
uint64_t wl_ranges_next_start(const GArray *ranges, uint64_t position);
