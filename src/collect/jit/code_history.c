/* code_history.c: an index of address ranges that are only ever added.
 *
 * Each level cuts the address space into cells, sixteen times the size of those a level below. A
 * range goes to the first level whose cells are as large as it is, so it touches at most two. Each
 * cell lists its ranges, newest first. */
#include "collect/jit/code_history.h"

#include "base/index.h"

enum {
    SMALLEST_CELL_BITS = 8,
    BITS_A_LEVEL = 4,
    LEVELS = 15,
    /* Bounds the cost of a look-up where one address has been used over and over. */
    MOST_STEPS = 4096,
};

typedef struct {
    uint32_t range;
    uint32_t older; /* a link, or WL_INDEX_NONE */
} cell_link;

struct wl_code_history {
    GArray *ranges;  /* wl_code_tenure */
    wl_index *cells; /* (cell, level) */
    GArray *newest;  /* for each of `cells`, its first link */
    GArray *links;   /* cell_link */
    unsigned used_levels;
};

wl_code_history *wl_code_history_new(void)
{
    wl_code_history *history = g_new(wl_code_history, 1);
    *history = (wl_code_history){g_array_new(FALSE, FALSE, sizeof(wl_code_tenure)), wl_index_new(),
                                 g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                                 g_array_new(FALSE, FALSE, sizeof(cell_link)), 0};
    return history;
}

void wl_code_history_free(wl_code_history *history)
{
    g_array_unref(history->links);
    g_array_unref(history->newest);
    wl_index_free(history->cells);
    g_array_unref(history->ranges);
    g_free(history);
}

static uint64_t cell_of(uint64_t address, unsigned level)
{
    return address >> SMALLEST_CELL_BITS >> (BITS_A_LEVEL * level);
}

static void link_next_range(wl_code_history *history, uint64_t cell, unsigned level)
{
    const uint32_t none = WL_INDEX_NONE;
    uint32_t index = wl_index_add(history->cells, cell, level);
    if (index == history->newest->len)
        g_array_append_val(history->newest, none);
    uint32_t *newest = &g_array_index(history->newest, uint32_t, index);
    cell_link link = {history->ranges->len, *newest};
    *newest = history->links->len;
    g_array_append_val(history->links, link);
}

void wl_code_history_add(wl_code_history *history, wl_code_tenure range)
{
    if (range.size == 0)
        return;
    unsigned level = 0;
    while (cell_of(range.size - 1, level))
        level++;
    history->used_levels |= 1U << level;
    uint64_t last_cell = cell_of(range.start + range.size - 1, level);
    for (uint64_t cell = cell_of(range.start, level); cell <= last_cell; cell++)
        link_next_range(history, cell, level);
    g_array_append_val(history->ranges, range);
}

uint32_t wl_code_history_count(const wl_code_history *history)
{
    return history->ranges->len;
}

static uint32_t newest_link(const wl_code_history *history, uint64_t address, unsigned level)
{
    uint32_t index = history->used_levels >> level & 1
                         ? wl_index_find(history->cells, cell_of(address, level), level)
                         : WL_INDEX_NONE;
    return index == WL_INDEX_NONE ? index : g_array_index(history->newest, uint32_t, index);
}

const wl_code_tenure *wl_code_history_find(const wl_code_history *history, uint64_t address,
                                           uint64_t time_ns, uint32_t count)
{
    const wl_code_tenure *found = NULL;
    unsigned steps = 0;
    for (unsigned level = 0; level < LEVELS; level++) {
        for (uint32_t at = newest_link(history, address, level); at != WL_INDEX_NONE;) {
            const cell_link *link = &g_array_index(history->links, cell_link, at);
            const wl_code_tenure *range =
                &g_array_index(history->ranges, wl_code_tenure, link->range);
            if (found && range < found)
                break;
            if (++steps > MOST_STEPS)
                return NULL;
            if (link->range < count && address - range->start < range->size &&
                range->time_ns <= time_ns)
                found = range;
            at = link->older;
        }
    }
    return found;
}
