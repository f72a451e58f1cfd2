/* address_space.c: which module a process has at each address. */
#include "collect/address_space.h"

static guint first_ending_after(const GArray *mappings, uint64_t address)
{
    guint low = 0;
    guint high = mappings->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(mappings, wl_mapping, middle).end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void wl_address_space_map(GArray *mappings, wl_mapping mapping)
{
    guint first = first_ending_after(mappings, mapping.start);
    guint past = first;
    while (past < mappings->len && g_array_index(mappings, wl_mapping, past).start < mapping.end)
        past++;
    wl_mapping pieces[3];
    guint count = 0;
    if (past > first && g_array_index(mappings, wl_mapping, first).start < mapping.start) {
        pieces[count] = g_array_index(mappings, wl_mapping, first);
        pieces[count++].end = mapping.start;
    }
    pieces[count++] = mapping;
    if (past > first && g_array_index(mappings, wl_mapping, past - 1).end > mapping.end) {
        wl_mapping above = g_array_index(mappings, wl_mapping, past - 1);
        above.offset += mapping.end - above.start;
        above.start = mapping.end;
        pieces[count++] = above;
    }
    if (past > first)
        g_array_remove_range(mappings, first, past - first);
    g_array_insert_vals(mappings, first, pieces, count);
}

const wl_mapping *wl_address_space_find(const GArray *mappings, uint64_t address)
{
    guint at = first_ending_after(mappings, address);
    if (at == mappings->len || g_array_index(mappings, wl_mapping, at).start > address)
        return NULL;
    return &g_array_index(mappings, wl_mapping, at);
}
