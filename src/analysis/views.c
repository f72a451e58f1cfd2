/* views.c: the table of views. */
#include "analysis/views.h"

#include "analysis/trust.h"
#include "base/error.h"

const wl_view wl_views[] = {
    {"summary", "the run at a glance, and how far to trust it", wl_view_summary,
     WL_VIEW_SHOWS_SAMPLES},
    {"hotspots", "CPU time by function, or by any keys", wl_view_hotspots,
     WL_VIEW_TAKES_KEYS | WL_VIEW_TAKES_FUNCTION | WL_VIEW_SHOWS_SAMPLES},
    {"tree", "CPU time from each thread's entry down through its calls", wl_view_tree,
     WL_VIEW_TAKES_KEYS | WL_VIEW_TAKES_FUNCTION | WL_VIEW_SHOWS_SAMPLES},
    {"callers", "the calls that lead to one function", wl_view_callers,
     WL_VIEW_TAKES_KEYS | WL_VIEW_TAKES_FUNCTION | WL_VIEW_SHOWS_SAMPLES},
    {"source", "one function's source, with the time on each line", wl_view_source,
     WL_VIEW_TAKES_FUNCTION | WL_VIEW_SHOWS_SOURCE | WL_VIEW_SHOWS_SAMPLES},
    {"asm", "one function's machine code, with the time on each instruction", wl_view_asm,
     WL_VIEW_TAKES_FUNCTION | WL_VIEW_SHOWS_CODE | WL_VIEW_SHOWS_SAMPLES},
    {"idle", "each CPU's time in each sleep state", wl_view_idle, 0},
    {"frequency", "each CPU's active time at each frequency", wl_view_frequency, 0},
    {"wakeups", "what woke the CPUs, down to the line that set the timer", wl_view_wakeups,
     WL_VIEW_TAKES_KEYS | WL_VIEW_SHOWS_WAKEUPS},
    {"energy", "joules by meter, and by process, function or any keys", wl_view_energy,
     WL_VIEW_TAKES_KEYS},
    {"platform", "devices, temperatures, wakeup sources, backlight, power supplies and suspend",
     wl_view_platform, 0},
};
const size_t wl_view_count = G_N_ELEMENTS(wl_views);

static bool check_key(const wl_view *view, const wl_key *key, GError **error)
{
    return !key->is_only_for_wakeups || (view->traits & WL_VIEW_SHOWS_WAKEUPS) ||
           wl_fail(error, WL_ERROR_USAGE, "the %s view has no key '%s'; use the wakeups view",
                   view->name, key->name);
}

static bool check_query(const wl_view *view, const wl_query *query, GError **error)
{
    for (size_t i = 0; i < query->by.count; i++)
        if (!check_key(view, query->by.at[i], error))
            return false;
    for (guint i = 0; i < query->filters->len; i++)
        if (!check_key(view, g_array_index(query->filters, wl_filter, i).key, error))
            return false;
    if (query->by.count && !(view->traits & WL_VIEW_TAKES_KEYS))
        return wl_fail(error, WL_ERROR_USAGE,
                       "the %s view has no --by; use it with hotspots, or narrow this view with "
                       "--filter",
                       view->name);
    if (query->function && !(view->traits & WL_VIEW_TAKES_FUNCTION))
        return wl_fail(error, WL_ERROR_USAGE,
                       "the %s view has no --function; use it with source, asm or callers, or use "
                       "--filter stack=NAME",
                       view->name);
    return true;
}

wl_report *wl_run_view(const wl_view *view, const wl_profile *profile, const wl_query *query,
                       GError **error)
{
    g_autoptr(wl_report) report = wl_report_new(view->name);
    if (!check_query(view, query, error) || !view->build(profile, query, report, error))
        return NULL;
    wl_add_recording_notes(report, profile);
    if (view->traits & WL_VIEW_SHOWS_SAMPLES)
        wl_add_coverage_notes(report, profile, query);
    return g_steal_pointer(&report);
}
