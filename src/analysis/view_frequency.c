/* view_frequency.c: each CPU's active time at each frequency. */
#include "analysis/key_columns.h"
#include "analysis/residency.h"
#include "analysis/views.h"

static const wl_column columns[] = {
    {.name = "cpu", .type = WL_TYPE_INTEGER},
    {.name = "mhz", .type = WL_TYPE_NUMBER, .title = "MHz"},
    {.name = "residency_s", .type = WL_TYPE_NUMBER, .title = "active"},
    {.name = "residency_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR, .title = "active %"},
    {.name = "wall_s", .type = WL_TYPE_NUMBER, .show = WL_SHOW_IF_KNOWN, .title = "with idle"},
};

bool wl_view_frequency(const wl_profile *profile, const wl_query *query, wl_report *report,
                       G_GNUC_UNUSED GError **error)
{
    wl_table *table = wl_report_add_table(report, "frequency", WL_LAYOUT_WHOLE);
    WL_ADD_COLUMNS(table, columns);
    g_autoptr(GArray) rows = wl_sum_frequencies(profile, query);
    bool includes_idle = false;
    for (guint i = 0; i < rows->len; i++) {
        const wl_frequency_time *row = &g_array_index(rows, wl_frequency_time, i);
        includes_idle |= row->includes_idle;
        wl_put_value(table, row->cpu);
        if (row->freq_khz == WL_NO_VALUE)
            wl_put_unknown(table);
        else
            wl_put_number(table, row->freq_khz / 1000.0);
        wl_put_seconds(table, row->active_ns);
        wl_put_percent(table, row->active_ns, row->all_active_ns);
        wl_put_seconds(table, row->wall_ns);
    }
    if (includes_idle)
        wl_report_add_note(report, true, "frequency-with-idle",
                           "Nothing in this result tells when the CPUs slept at each frequency, so "
                           "these times include idle time.");
    if (rows->len == 0)
        wl_report_add_note(report, true, "not-recorded",
                           "This result has no CPU frequencies. They need -a energy or -a "
                           "frequency, on a machine that shows them.");
    return true;
}
