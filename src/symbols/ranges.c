/* ranges.c: finds the innermost of many ranges, which may nest, that holds a position. */
#include "symbols/ranges.h"

#include <stdbool.h>

GArray *wl_ranges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(wl_range));
}

void wl_ranges_add(GArray *ranges, uint64_t start, uint64_t end, uint32_t value)
{
    wl_range range = {.start = start, .end = end, .value = value};
    g_array_append_val(ranges, range);
}

static wl_range *range_at(const GArray *ranges, guint index)
{
    return &g_array_index(ranges, wl_range, index);
}

static bool is_sorted(const GArray *ranges)
{
    for (guint i = 1; i < ranges->len; i++)
        if (range_at(ranges, i)->start < range_at(ranges, i - 1)->start)
            return false;
    return true;
}

/* A radix sort: stable, so ties stay in the order added, and five times as fast as g_array_sort on
 * the tens of thousands of symbols in a large binary. */
static void sort_by_start(GArray *ranges)
{
    uint64_t varying = 0;
    for (guint i = 0; i < ranges->len; i++)
        varying |= range_at(ranges, i)->start ^ range_at(ranges, 0)->start;
    g_autofree wl_range *spare = g_new(wl_range, ranges->len);
    wl_range *from = range_at(ranges, 0);
    wl_range *to = spare;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(varying >> shift & 0xff))
            continue;
        guint places[257] = {0};
        for (guint i = 0; i < ranges->len; i++)
            places[(from[i].start >> shift & 0xff) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            places[digit] += places[digit - 1];
        for (guint i = 0; i < ranges->len; i++)
            to[places[from[i].start >> shift & 0xff]++] = from[i];
        wl_range *sorted = to;
        to = from;
        from = sorted;
    }
    if (from == spare)
        memcpy(ranges->data, spare, ranges->len * sizeof *spare);
}

void wl_ranges_sort(GArray *ranges)
{
    if (!is_sorted(ranges))
        sort_by_start(ranges);
    uint64_t reach = 0;
    for (guint i = 0; i < ranges->len; i++) {
        wl_range *range = range_at(ranges, i);
        reach = MAX(reach, range->end);
        range->reach = reach;
    }
}

/* Large tables are seldom in the CPU's cache, so both places that may come next are fetched. */
static guint count_started(const GArray *ranges, uint64_t position)
{
    if (ranges->len == 0)
        return 0;
    guint low = 0;
    for (guint left = ranges->len; left > 1; left -= left / 2) {
        guint middle = low + left / 2;
        __builtin_prefetch(range_at(ranges, low + left / 4));
        __builtin_prefetch(range_at(ranges, middle + left / 4));
        low = range_at(ranges, middle)->start <= position ? middle : low;
    }
    return low + (range_at(ranges, low)->start <= position);
}

const wl_range *wl_ranges_find(const GArray *ranges, uint64_t position)
{
    for (guint i = count_started(ranges, position); i > 0; i--) {
        const wl_range *range = range_at(ranges, i - 1);
        if (position < range->end)
            return range;
        if (range->reach <= position)
            break;
    }
    return NULL;
}

uint64_t wl_ranges_next_start(const GArray *ranges, uint64_t position)
{
    guint next = count_started(ranges, position);
    return next < ranges->len ? range_at(ranges, next)->start : UINT64_MAX;
}
