/* metrics.c: the table of what stacks can be weighed by. */
#include "analysis/metrics/metrics.h"

#include <math.h>

#include "analysis/energy/energy_notes.h"
#include "analysis/metrics/stand_in.h"
#include "analysis/residency.h"
#include "base/error.h"
#include "base/suggest.h"
#include "profile/own_code.h"
#include "profile/selection.h"

#define BILLION 1000000000ULL

static bool has_cpu_time(const wl_profile *profile)
{
    return wl_profile_property(profile, WL_PROPERTY_SAMPLER) || profile->events[WL_EVENTS_CPU]->len;
}

static bool has_energy(const wl_profile *profile)
{
    return wl_has_track(profile, WL_TRACK_METER) || (wl_profile_property(profile, "energy_model") &&
                                                     wl_has_track(profile, WL_TRACK_CPU_IDLE));
}

static bool has_wakeups(const wl_profile *profile)
{
    return wl_profile_stat(profile, WL_STAT_SHALLOW_SLEEP_NS) != WL_UNKNOWN;
}

static void add_rest(wl_stand_in *stand_in, const wl_query *query, const char *name,
                     uint64_t energy_nj)
{
    wl_event event = {.start_ns = query->from_ns,
                      .thread = wl_stand_in_named_thread(stand_in, name),
                      .stack = wl_stand_in_named_stack(stand_in, name),
                      .cpu = WL_NO_VALUE};
    wl_stand_in_add(stand_in, event, energy_nj);
}

static void weigh_energy(wl_stand_in *stand_in, const wl_query *query, wl_report *notes)
{
    const wl_profile *profile = stand_in->real;
    g_autoptr(wl_budget) budget = wl_budget_new(profile, query);
    g_autoptr(wl_split) split = budget->name ? wl_split_new(profile, query, budget) : NULL;
    /* These views' shares are of what the filters leave, unlike the energy view's. */
    g_autoptr(wl_query) unfiltered = wl_query_new();
    unfiltered->from_ns = query->from_ns;
    unfiltered->to_ns = query->to_ns;
    wl_add_energy_notes(notes, profile, unfiltered, budget, split);
    for (int kind = 0; split && kind < WL_WORK_KINDS; kind++) {
        uint32_t usual_stack = kind == WL_EVENTS_OTHER_CPU
                                   ? wl_stand_in_named_stack(stand_in, "[other processes]")
                                   : 0;
        for (guint i = 0; i < split->events[kind]->len; i++) {
            wl_event event = g_array_index(split->events[kind], wl_event, i);
            event.stack = event.stack ? event.stack : usual_stack;
            wl_stand_in_add(stand_in, event, event.weight);
        }
    }
    add_rest(stand_in, query, "[idle]", split ? split->idle_nj : 0);
    add_rest(stand_in, query, "[unattributed]", split ? split->unattributed_nj : 0);
}

/* It ends in the user's own code; a wake-up that has none is named for its cause. */
static uint32_t blamed_stack(wl_stand_in *stand_in, wl_selection *selection, const wl_event *event)
{
    const wl_profile *profile = stand_in->real;
    if (event->stack)
        return wl_stand_in_cut_stack(
            stand_in, event->stack,
            wl_own_location(profile, wl_selection_stack(selection, event->stack)));
    const char *cause = wl_profile_text(profile, event->label);
    const char *source = wl_profile_text(profile, event->detail);
    g_autofree char *name = g_strdup_printf("[%s%s%s]", cause ? cause : WL_CAUSE_UNKNOWN,
                                            source ? ": " : "", source ? source : "");
    return wl_stand_in_named_stack(stand_in, name);
}

static void add_wakeups(wl_stand_in *stand_in, const wl_query *query, bool counts_them)
{
    g_autoptr(wl_selection) selection = wl_selection_new(stand_in->real, query);
    g_autoptr(wl_index) seen = wl_index_new();
    g_autoptr(GArray) stacks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const GArray *events = stand_in->real->events[WL_EVENTS_WAKEUP];
    for (guint i = 0; i < events->len; i++) {
        wl_event event = g_array_index(events, wl_event, i);
        if (!wl_query_clip(query, &event))
            continue;
        uint32_t at = wl_index_add(
            seen, event.stack ? 0 : (uint64_t)event.label << 32 | event.detail, event.stack);
        if (at == stacks->len)
            g_array_append_vals(stacks, &(uint32_t){blamed_stack(stand_in, selection, &event)}, 1);
        event.stack = g_array_index(stacks, uint32_t, at);
        wl_stand_in_add(stand_in, event, counts_them ? event.wakeups * BILLION : event.weight);
    }
}

static void weigh_wakeups(wl_stand_in *stand_in, const wl_query *query,
                          G_GNUC_UNUSED wl_report *notes)
{
    add_wakeups(stand_in, query, true);
}

static void weigh_sleep_lost(wl_stand_in *stand_in, const wl_query *query, wl_report *notes)
{
    add_wakeups(stand_in, query, false);
    wl_report_add_note(notes, false, "sleep-lost",
                       "These times are sleep lost: the time awake after each wake-up, plus up to "
                       "%g ms of the next sleep.",
                       (double)wl_profile_stat(stand_in->real, WL_STAT_SHALLOW_SLEEP_NS) / 1e6);
}

const wl_metric wl_metrics[] = {
    {"cpu", "CPU time", "s", "s", "hotspots", has_cpu_time, .kind = WL_EVENTS_CPU},
    {"energy", "Energy", "j", "J", "energy", has_energy, weigh_energy, WL_EVENTS_CPU,
     .needs_times = true, .takes_power_model = true},
    {"wakeups", "Wake-ups", "wakeups", "wake-ups", "energy", has_wakeups, weigh_wakeups,
     WL_EVENTS_WAKEUP, .is_whole_number = true},
    {"sleep-lost", "Sleep lost", "s", "s", "energy", has_wakeups, weigh_sleep_lost,
     .kind = WL_EVENTS_WAKEUP},
};
const size_t wl_metric_count = G_N_ELEMENTS(wl_metrics);

const wl_metric *wl_find_metric(const char *name, GError **error)
{
    return WL_FIND_ROW(wl_metrics, wl_metric_count, "metric", name, error);
}

static wl_cell *cell_at(wl_table *table, size_t row, int column)
{
    return &g_array_index(table->cells, wl_cell, row * table->columns->len + (size_t)column);
}

static void rename_column(wl_table *table, const char *stem, const wl_metric *metric)
{
    g_autofree char *old_name = g_strconcat(stem, "_s", NULL);
    g_autofree char *name = g_strconcat(stem, "_", metric->suffix, NULL);
    int at = wl_table_find_column(table, old_name);
    if (at < 0)
        return;
    wl_column *column = &g_array_index(table->columns, wl_column, at);
    column->name = g_string_chunk_insert(table->text, name);
    if (!metric->is_whole_number)
        return;
    column->type = WL_TYPE_INTEGER;
    for (size_t row = 0; row < wl_table_rows(table); row++) {
        wl_cell *cell = cell_at(table, row, at);
        cell->integer = cell->is_known ? llround(cell->number) : 0;
    }
}

static void relabel(wl_table *table, const wl_metric *metric)
{
    rename_column(table, "self", metric);
    rename_column(table, "total", metric);
    int samples = wl_table_find_column(table, "samples");
    for (size_t row = 0; samples >= 0 && row < wl_table_rows(table); row++)
        *cell_at(table, row, samples) = (wl_cell){0};
}

bool wl_build_with_metric(wl_view_builder build, const wl_profile *profile, const wl_query *query,
                          wl_report *report, GError **error)
{
    const wl_metric *metric = wl_metric_of(query);
    if (!metric->weigh)
        return build(profile, query, report, error);
    if (!metric->is_available(profile) && !(metric->takes_power_model && query->power_model))
        return wl_fail(error, WL_ERROR_NO_DATA,
                       "this result has no data for the metric '%s'; record as root with -a %s%s",
                       metric->name, metric->analysis,
                       metric->takes_power_model
                           ? " on a machine that has a meter, or give --power-model FILE"
                           : "");
    g_autoptr(wl_stand_in) stand_in = wl_stand_in_new(profile);
    metric->weigh(stand_in, query, report);
    if (!build(&stand_in->profile, query, report, error))
        return false;
    for (guint i = 0; i < report->tables->len; i++)
        relabel(report->tables->pdata[i], metric);
    return true;
}

GArray *wl_metric_frame_weights(const wl_profile *profile, const wl_query *query)
{
    wl_query plain = *query;
    plain.metric = NULL;
    if (!wl_metric_of(query)->weigh)
        return wl_asm_frame_weights(profile, &plain);
    g_autoptr(wl_stand_in) stand_in = wl_stand_in_new(profile);
    g_autoptr(wl_report) notes = wl_report_new("");
    query->metric->weigh(stand_in, query, notes);
    GArray *weights = wl_asm_frame_weights(&stand_in->profile, &plain);
    for (guint i = 0; i < stand_in->real_frames->len; i++)
        g_array_index(weights, uint64_t, g_array_index(stand_in->real_frames, uint32_t, i)) +=
            g_array_index(weights, uint64_t, profile->frames->len + i);
    g_array_index(weights, uint64_t, 0) = 0;
    return g_array_set_size(weights, profile->frames->len);
}
