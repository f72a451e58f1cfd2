/* slices.c: sums, adds and searches slices of energy. */
#include "analysis/energy/slices.h"

#define MOST_UJ 1e16 /* what still fits 64 bits as nanojoules */

wl_slices_sum wl_sum_slices(const GArray *slices)
{
    double energy_uj = 0.5;
    uint64_t covered_ns = 0;
    for (guint i = 0; i < slices->len; i++) {
        energy_uj += wl_slice_at(slices, i)->energy_uj;
        covered_ns += wl_slice_ns(wl_slice_at(slices, i));
    }
    return (wl_slices_sum){(uint64_t)MIN(energy_uj, MOST_UJ), covered_ns};
}

static double energy_in(const wl_slice *slice, const wl_slice *part)
{
    return slice->energy_uj * (double)wl_slice_ns(part) / (double)wl_slice_ns(slice);
}

GArray *wl_add_slices(const GArray *first, const GArray *second)
{
    GArray *sum = wl_slices_new();
    for (guint i = 0, j = 0; i < first->len && j < second->len;) {
        const wl_slice *a = wl_slice_at(first, i);
        const wl_slice *b = wl_slice_at(second, j);
        wl_slice both = {.start_ns = MAX(a->start_ns, b->start_ns),
                         .end_ns = MIN(a->end_ns, b->end_ns)};
        if (both.start_ns < both.end_ns) {
            both.energy_uj = energy_in(a, &both) + energy_in(b, &both);
            g_array_append_val(sum, both);
        }
        i += a->end_ns <= b->end_ns;
        j += b->end_ns <= a->end_ns;
    }
    return sum;
}

wl_overlap wl_overlaps(const GArray *slices, const wl_event *event)
{
    guint low = 0;
    guint high = slices->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (wl_slice_at(slices, middle)->end_ns <= event->start_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return (wl_overlap){.slices = slices,
                        .start_ns = event->start_ns,
                        .end_ns = event->start_ns + MAX(event->duration_ns, 1),
                        .next = low};
}

bool wl_next_overlap(wl_overlap *overlap)
{
    if (overlap->next >= overlap->slices->len)
        return false;
    const wl_slice *slice = wl_slice_at(overlap->slices, overlap->next);
    uint64_t from_ns = MAX(slice->start_ns, overlap->start_ns);
    uint64_t to_ns = MIN(slice->end_ns, overlap->end_ns);
    if (from_ns >= to_ns)
        return false;
    overlap->index = overlap->next++;
    overlap->share = (double)(to_ns - from_ns) / (double)(overlap->end_ns - overlap->start_ns);
    return true;
}
