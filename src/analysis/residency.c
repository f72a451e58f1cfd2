/* residency.c: the time that tracks of one kind spent in each state. */
#include "analysis/residency.h"

#include "profile/selection.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int in_order(const void *left, const void *right)
{
    const wl_state_time *a = left;
    const wl_state_time *b = right;
    if (a->cpu != b->cpu)
        return COMPARE(a->cpu, b->cpu);
    /* WL_NO_VALUE wraps round to the front. */
    return a->track != b->track ? COMPARE(a->track, b->track)
                                : COMPARE(a->number + 1, b->number + 1);
}

GArray *wl_sum_states(const wl_profile *profile, const wl_query *query, wl_track_kind kind)
{
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(wl_state_time));
    g_autoptr(wl_index) index = wl_index_new();
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    wl_event span;
    for (guint position = 0; wl_selection_next(selection, WL_EVENTS_SPAN, &position, &span);) {
        if (wl_track_at(profile, span.track)->kind != kind || span.weight == WL_UNKNOWN)
            continue;
        uint32_t at = wl_index_add(index, (uint64_t)span.track << 32 | span.label, span.detail);
        if (at == sums->len)
            g_array_append_vals(
                sums, &(wl_state_time){span.track, span.cpu, span.label, span.detail, 0, 0}, 1);
        wl_state_time *sum = &g_array_index(sums, wl_state_time, at);
        sum->time_ns += span.weight;
        sum->entries = span.count == WL_NO_VALUE || sum->entries == WL_UNKNOWN
                           ? WL_UNKNOWN
                           : sum->entries + span.count;
    }
    g_array_sort(sums, in_order);
    return sums;
}

bool wl_state_is(const wl_profile *profile, const wl_state_time *sum, const char *state)
{
    return g_strcmp0(wl_profile_text(profile, sum->state), state) == 0;
}

bool wl_has_track(const wl_profile *profile, wl_track_kind kind)
{
    for (guint i = 1; i < profile->tracks->len; i++)
        if (wl_track_at(profile, i)->kind == kind)
            return true;
    return false;
}

uint64_t wl_chosen_cpus(const wl_profile *profile, const wl_query *query)
{
    bool is_filtered = false;
    for (guint i = 0; i < query->filters->len; i++)
        is_filtered |= strcmp(g_array_index(query->filters, wl_filter, i).key->name, "cpu") == 0;
    if (!is_filtered)
        return wl_profile_stat(profile, WL_STAT_CPUS);
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    uint64_t cpus = 0;
    for (guint i = 1; i < profile->tracks->len; i++)
        cpus += wl_track_at(profile, i)->kind == WL_TRACK_CPU_IDLE &&
                wl_selection_has_cpu(selection, wl_track_at(profile, i)->cpu);
    return wl_has_track(profile, WL_TRACK_CPU_IDLE) ? cpus : WL_UNKNOWN;
}

static void add_cpu(GArray *rows, const wl_profile *profile, const wl_state_time *first,
                    const wl_state_time *end, uint64_t awake_ns)
{
    bool knows_activity = false;
    uint64_t covered_ns = 0;
    for (const wl_state_time *sum = first; sum < end; sum++) {
        knows_activity |= sum->state != WL_NO_VALUE;
        covered_ns += sum->time_ns;
    }
    guint start = rows->len;
    uint64_t all_active_ns = 0;
    for (const wl_state_time *sum = first; sum < end; sum++) {
        if (sum == first || sum->number != sum[-1].number)
            g_array_append_vals(rows,
                                &(wl_frequency_time){.cpu = sum->cpu,
                                                     .freq_khz = sum->number,
                                                     .includes_idle = !knows_activity},
                                1);
        wl_frequency_time *row = &g_array_index(rows, wl_frequency_time, rows->len - 1);
        uint64_t active_ns =
            !knows_activity || wl_state_is(profile, sum, WL_STATE_ACTIVE) ? sum->time_ns : 0;
        row->active_ns += active_ns;
        row->wall_ns += sum->time_ns;
        all_active_ns += active_ns;
    }
    for (guint i = start; i < rows->len; i++) {
        wl_frequency_time *row = &g_array_index(rows, wl_frequency_time, i);
        row->all_active_ns = all_active_ns;
        if (knows_activity && covered_ns < awake_ns - awake_ns / 100)
            row->wall_ns = WL_UNKNOWN;
    }
}

GArray *wl_sum_frequencies(const wl_profile *profile, const wl_query *query)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(wl_frequency_time));
    g_autoptr(GArray) sums = wl_sum_states(profile, query, WL_TRACK_CPU_FREQUENCY);
    uint64_t awake_ns = wl_query_elapsed_ns(query, profile) - wl_query_suspended_ns(query, profile);
    for (guint first = 0, end = 0; first < sums->len; first = end) {
        const wl_state_time *all = &g_array_index(sums, wl_state_time, 0);
        while (end < sums->len && all[end].track == all[first].track)
            end++;
        if (all[end - 1].number != WL_NO_VALUE)
            add_cpu(rows, profile, all + first, all + end, awake_ns);
    }
    return rows;
}
