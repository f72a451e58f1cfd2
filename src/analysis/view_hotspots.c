/* view_hotspots.c: CPU time by function, or by any keys. */
#include "analysis/focus.h"
#include "analysis/key_columns.h"
#include "analysis/trust.h"
#include "analysis/views.h"

static const wl_column columns[] = {
    {.name = "self_s", .type = WL_TYPE_NUMBER},
    {.name = "self_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    {.name = "total_s", .type = WL_TYPE_NUMBER, .show = WL_SHOW_IF_KNOWN},
    {.name = "total_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_IF_KNOWN},
    {.name = "samples", .type = WL_TYPE_INTEGER, .show = WL_SHOW_NEVER},
};

/* Keeps the time spent in a function and in what it calls. */
static bool narrow_to_function(wl_grouping *grouping, const wl_query *query, GError **error)
{
    g_autoptr(wl_focus) focus = wl_focus_new(grouping, query, NULL, error);
    if (!focus)
        return false;
    for (guint i = grouping->bundles->len; i-- > 0;) {
        const wl_bundle *bundle = wl_bundle_at(grouping, i);
        if (wl_focus_innermost(focus, wl_selection_stack(grouping->selection, bundle->stack)) < 0)
            g_array_remove_index_fast(grouping->bundles, i);
    }
    return true;
}

bool wl_view_hotspots(const wl_profile *profile, const wl_query *query, wl_report *report,
                      GError **error)
{
    g_autoptr(wl_grouping) grouping = wl_grouping_new(profile, query, WL_EVENTS_CPU, &query->by,
                                                      query->by.count ? "" : "function,module");
    if (query->function && !narrow_to_function(grouping, query, error))
        return false;
    bool has_stacks = wl_has_stacks(profile), depends_on_stacks = false;
    for (size_t i = 0; i < grouping->keys.count; i++)
        depends_on_stacks |= grouping->keys.at[i]->of_location != NULL;

    wl_table *table = wl_report_add_table(report, "hotspots", WL_LAYOUT_RANKED);
    wl_add_key_columns(table, &grouping->keys);
    WL_ADD_COLUMNS(table, columns);
    if (!depends_on_stacks) {
        wl_table_hide_column(table, "total_s");
        wl_table_hide_column(table, "total_pct");
    }
    g_autoptr(GArray) sums = wl_grouping_sums(grouping, has_stacks && depends_on_stacks);
    for (guint i = 0; i < sums->len; i++) {
        const wl_group_sum *sum = &g_array_index(sums, wl_group_sum, i);
        uint64_t total_ns = has_stacks || !depends_on_stacks ? sum->total : WL_UNKNOWN;
        wl_put_keys(table, grouping, sum->group);
        wl_put_seconds(table, sum->self);
        wl_put_percent(table, sum->self, grouping->weight);
        wl_put_seconds(table, total_ns);
        wl_put_percent(table, total_ns, grouping->weight);
        wl_put_count(table, sum->count);
    }
    return true;
}
