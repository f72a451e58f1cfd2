/* view_energy.c: joules by meter, and by process, function or any keys. */
#include "analysis/energy/energy_notes.h"
#include "analysis/key_columns.h"
#include "analysis/views.h"

static const wl_column meter_columns[] = {
    {.name = "meter", .type = WL_TYPE_TEXT},       {.name = "role", .type = WL_TYPE_TEXT},
    {.name = "energy_j", .type = WL_TYPE_NUMBER},  {.name = "avg_w", .type = WL_TYPE_NUMBER},
    {.name = "covered_s", .type = WL_TYPE_NUMBER}, {.name = "basis", .type = WL_TYPE_TEXT},
    {.name = "in_total", .type = WL_TYPE_FLAG},
};

static const wl_column energy_columns[] = {
    {.name = "energy_j", .type = WL_TYPE_NUMBER},
    {.name = "energy_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    {.name = "cpu_s", .type = WL_TYPE_NUMBER, .title = "CPU time"},
    {.name = "part", .type = WL_TYPE_TEXT},
    {.name = "basis", .type = WL_TYPE_TEXT, .show = WL_SHOW_NEVER},
};

static const char *const part_of_kind[WL_WORK_KINDS] = {
    [WL_EVENTS_CPU] = "target",
    [WL_EVENTS_OTHER_CPU] = "other",
};

typedef struct {
    const char *part;
    const wl_grouping *grouping; /* NULL for a row that is no task's */
    uint32_t group;
    uint64_t energy_nj, cpu_ns; /* either may be WL_UNKNOWN */
} energy_row;

static void add_meters(wl_report *report, const wl_budget *budget)
{
    wl_table *table = wl_report_add_table(report, "meters", WL_LAYOUT_WHOLE);
    WL_ADD_COLUMNS(table, meter_columns);
    for (guint i = 0; i < budget->meters->len; i++) {
        const wl_budget_meter *meter = wl_budget_meter_at(budget, i);
        wl_put_text(table, meter->name);
        wl_put_text(table, meter->role);
        wl_put_number(table, (double)meter->sum.energy_uj / 1e6);
        wl_put_number(table, (double)meter->sum.energy_uj * 1000 / (double)meter->sum.covered_ns);
        wl_put_seconds(table, meter->sum.covered_ns);
        wl_put_text(table, meter->basis);
        wl_put_flag(table, meter->is_in_total);
    }
}

static wl_grouping *group(const wl_profile *profile, const wl_query *query, wl_event_kind kind)
{
    return wl_grouping_new(profile, query, kind, &query->by,
                           query->by.count ? "" : "process,function");
}

/* Both groupings see the same events in the same order, so they number their groups alike. */
static void add_work(GArray *rows, const char *part, wl_grouping *by_time, wl_grouping *by_energy)
{
    g_autoptr(GArray) times = wl_grouping_sums(by_time, false);
    g_autoptr(GArray) energies = wl_grouping_sums(by_energy, false);
    guint first = rows->len;
    g_array_set_size(rows, first + times->len);
    energy_row *added = &g_array_index(rows, energy_row, first);
    for (guint i = 0; i < times->len; i++) {
        const wl_group_sum *time = &g_array_index(times, wl_group_sum, i);
        added[time->group] = (energy_row){part, by_time, time->group, WL_UNKNOWN, time->self};
    }
    for (guint i = 0; i < energies->len; i++) {
        const wl_group_sum *energy = &g_array_index(energies, wl_group_sum, i);
        if (energy->count)
            added[energy->group].energy_nj = energy->self;
    }
}

static void add_rest(GArray *rows, const wl_split *split)
{
    const energy_row rest[] = {
        {"idle", NULL, 0, split->idle_nj, WL_UNKNOWN},
        {"unattributed", NULL, 0, split->unattributed_nj,
         split->knows_idle ? split->unattributed_ns : WL_UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        if (rest[i].energy_nj)
            g_array_append_val(rows, rest[i]);
}

static int heaviest_first(const void *left, const void *right)
{
    /* One more makes the unknown the least. */
    uint64_t a = ((const energy_row *)left)->energy_nj + 1;
    uint64_t b = ((const energy_row *)right)->energy_nj + 1;
    return (a < b) - (a > b);
}

static void put_name(wl_table *table, const wl_key_list *keys, const char *part)
{
    g_autofree char *name = g_strdup_printf("[%s]", part);
    bool is_named = false;
    for (size_t i = 0; i < keys->count; i++) {
        if (is_named || keys->at[i]->kind == WL_KEY_NUMBER) {
            wl_put_unknown(table);
        } else {
            wl_put_text(table, name);
            is_named = true;
        }
    }
}

static void put_row(wl_table *table, const wl_key_list *keys, const wl_budget *budget,
                    const energy_row *row)
{
    if (row->grouping)
        wl_put_keys(table, row->grouping, row->group);
    else
        put_name(table, keys, row->part);
    if (row->energy_nj == WL_UNKNOWN)
        wl_put_unknown(table);
    else
        wl_put_number(table, (double)row->energy_nj / 1e9);
    wl_put_percent(table, row->energy_nj, budget->sum.energy_uj * 1000);
    wl_put_seconds(table, row->cpu_ns);
    wl_put_text(table, row->part);
    wl_put_text(table, budget->basis);
}

static void add_energy(wl_report *report, const wl_profile *profile, const wl_query *query,
                       const wl_budget *budget, const wl_split *split)
{
    g_autoptr(GPtrArray) groupings =
        g_ptr_array_new_with_free_func((GDestroyNotify)wl_grouping_free);
    for (int kind = 0; kind < WL_WORK_KINDS; kind++)
        g_ptr_array_add(groupings, group(profile, query, kind));
    const wl_key_list *keys = &((const wl_grouping *)groupings->pdata[0])->keys;
    wl_table *table = wl_report_add_table(report, "energy", WL_LAYOUT_RANKED);
    wl_add_key_columns(table, keys);
    WL_ADD_COLUMNS(table, energy_columns);
    if (!split)
        return;

    wl_table_set_title(table, "Where %.4g J went (%s)", (double)budget->sum.energy_uj / 1e6,
                       budget->basis);
    g_autoptr(GArray) rows = g_array_new(FALSE, TRUE, sizeof(energy_row));
    wl_profile charged = *profile;
    for (int kind = 0; kind < WL_WORK_KINDS; kind++) {
        charged.events[kind] = split->events[kind];
        g_autoptr(wl_grouping) by_energy = group(&charged, query, kind);
        add_work(rows, part_of_kind[kind], groupings->pdata[kind], by_energy);
    }
    if (!query->filters->len)
        add_rest(rows, split);
    g_array_sort(rows, heaviest_first);
    for (guint i = 0; i < rows->len; i++)
        put_row(table, keys, budget, &g_array_index(rows, energy_row, i));
}

bool wl_view_energy(const wl_profile *profile, const wl_query *query, wl_report *report,
                    G_GNUC_UNUSED GError **error)
{
    g_autoptr(wl_budget) budget = wl_budget_new(profile, query);
    g_autoptr(wl_split) split = budget->name ? wl_split_new(profile, query, budget) : NULL;
    add_meters(report, budget);
    add_energy(report, profile, query, budget, split);
    wl_add_energy_notes(report, profile, query, budget, split);
    return true;
}
