/* view_idle.c: each CPU's time in each sleep state. */
#include "analysis/key_columns.h"
#include "analysis/residency.h"
#include "analysis/views.h"

static const wl_column columns[] = {
    {.name = "cpu", .type = WL_TYPE_INTEGER, .show = WL_SHOW_IF_KNOWN},
    {.name = "state", .type = WL_TYPE_TEXT},
    {.name = "residency_s", .type = WL_TYPE_NUMBER},
    {.name = "residency_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    {.name = "entries", .type = WL_TYPE_INTEGER, .show = WL_SHOW_IF_KNOWN},
};

static void put_row(wl_table *table, uint32_t cpu, const char *state, uint64_t time_ns,
                    uint64_t elapsed_ns, uint64_t entries)
{
    wl_put_value(table, cpu);
    wl_put_text(table, state);
    wl_put_seconds(table, time_ns);
    wl_put_percent(table, time_ns, elapsed_ns);
    wl_put_count(table, entries);
}

static int by_cpu(const void *left, const void *right, void *profile)
{
    uint32_t a = wl_track_at(profile, *(const uint32_t *)left)->cpu;
    uint32_t b = wl_track_at(profile, *(const uint32_t *)right)->cpu;
    return (a > b) - (a < b);
}

static GArray *chosen_tracks(const wl_profile *profile, const wl_query *query)
{
    GArray *tracks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    for (uint32_t i = 1; i < profile->tracks->len; i++)
        if (wl_track_at(profile, i)->kind == WL_TRACK_CPU_IDLE &&
            wl_selection_has_cpu(selection, wl_track_at(profile, i)->cpu))
            g_array_append_val(tracks, i);
    g_array_sort_with_data(tracks, by_cpu, (void *)profile);
    return tracks;
}

static void add_requested_states(wl_report *report, const wl_profile *profile,
                                 const wl_query *query)
{
    wl_table *table = wl_report_add_table(report, "idle", WL_LAYOUT_WHOLE);
    WL_ADD_COLUMNS(table, columns);
    uint64_t elapsed_ns = wl_query_elapsed_ns(query, profile);
    uint64_t suspended_ns = wl_query_suspended_ns(query, profile);
    g_autoptr(GArray) sums = wl_sum_states(profile, query, WL_TRACK_CPU_IDLE);
    g_autoptr(GArray) tracks = chosen_tracks(profile, query);
    guint next = 0;
    for (guint i = 0; i < tracks->len; i++) {
        uint32_t track = g_array_index(tracks, uint32_t, i);
        uint32_t cpu = wl_track_at(profile, track)->cpu;
        uint64_t known_ns = suspended_ns;
        for (; next < sums->len && g_array_index(sums, wl_state_time, next).track == track;
             next++) {
            const wl_state_time *sum = &g_array_index(sums, wl_state_time, next);
            put_row(table, cpu, wl_profile_text(profile, sum->state), sum->time_ns, elapsed_ns,
                    sum->entries);
            known_ns += sum->time_ns;
        }
        if (suspended_ns)
            put_row(table, cpu, "suspended", suspended_ns, elapsed_ns, WL_UNKNOWN);
        if (known_ns < elapsed_ns)
            put_row(table, cpu, "unknown", elapsed_ns - known_ns, elapsed_ns, WL_UNKNOWN);
    }
}

static void add_hardware_states(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    static const wl_column scope[] = {{.name = "scope", .type = WL_TYPE_TEXT}};
    wl_table *table = wl_report_add_table(report, "hardware", WL_LAYOUT_WHOLE);
    wl_table_set_title(table, "What the hardware did");
    WL_ADD_COLUMNS(table, scope);
    WL_ADD_COLUMNS(table, columns);
    g_autoptr(GArray) sums = wl_sum_states(profile, query, WL_TRACK_HARDWARE_IDLE);
    for (guint i = 0; i < sums->len; i++) {
        const wl_state_time *sum = &g_array_index(sums, wl_state_time, i);
        wl_put_text(table, wl_profile_text(profile, wl_track_at(profile, sum->track)->name));
        put_row(table, sum->cpu, wl_profile_text(profile, sum->state), sum->time_ns,
                wl_query_elapsed_ns(query, profile), sum->entries);
    }
    table->is_detail = sums->len == 0;
}

bool wl_view_idle(const wl_profile *profile, const wl_query *query, wl_report *report,
                  G_GNUC_UNUSED GError **error)
{
    add_requested_states(report, profile, query);
    add_hardware_states(report, profile, query);
    if (!wl_has_track(profile, WL_TRACK_CPU_IDLE))
        wl_report_add_note(report, true, "not-recorded",
                           "This result has no sleep states. Record with -a energy or -a sleep.");
    return true;
}
