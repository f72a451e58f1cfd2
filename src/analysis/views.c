/* views.c: the table of views. */
#include "analysis/views.h"

#include "analysis/metrics/metrics.h"
#include "analysis/trust.h"
#include "base/error.h"

#define WEIGHS_STACKS                                                                              \
    (WL_VIEW_TAKES_FUNCTION | WL_VIEW_TAKES_METRIC | WL_VIEW_SHOWS_SAMPLES | WL_VIEW_ONLY_SUMS)

const wl_view wl_views[] = {
    {"summary", "the run at a glance, and how far to trust it", wl_view_summary,
     WL_VIEW_SHOWS_SAMPLES | WL_VIEW_ONLY_SUMS},
    {"hotspots", "CPU time by function, or by any keys", wl_view_hotspots,
     WEIGHS_STACKS | WL_VIEW_TAKES_KEYS},
    {"tree", "CPU time from each thread's entry down through its calls", wl_view_tree,
     WEIGHS_STACKS | WL_VIEW_TAKES_KEYS},
    {"callers", "the calls that lead to one function", wl_view_callers,
     WEIGHS_STACKS | WL_VIEW_TAKES_KEYS},
    {"source", "one function's source, with the time on each line", wl_view_source,
     WEIGHS_STACKS | WL_VIEW_SHOWS_SOURCE},
    {"asm", "one function's machine code, with the time on each instruction", wl_view_asm,
     WEIGHS_STACKS | WL_VIEW_SHOWS_CODE},
    {"idle", "each CPU's time in each sleep state", wl_view_idle, WL_VIEW_ONLY_SUMS},
    {"frequency", "each CPU's active time at each frequency", wl_view_frequency, WL_VIEW_ONLY_SUMS},
    {"wakeups", "what woke the CPUs, down to the line that set the timer", wl_view_wakeups,
     WL_VIEW_TAKES_KEYS | WL_VIEW_SHOWS_WAKEUPS | WL_VIEW_ONLY_SUMS},
    {"energy", "joules by meter, and by process, function or any keys", wl_view_energy,
     WL_VIEW_TAKES_KEYS},
    {"platform", "devices, temperatures, wakeup sources, backlight, power supplies and suspend",
     wl_view_platform, 0},
};
const size_t wl_view_count = G_N_ELEMENTS(wl_views);

static bool check_key(const wl_view *view, const wl_query *query, const wl_key *key, GError **error)
{
    return !key->is_only_for_wakeups || (view->traits & WL_VIEW_SHOWS_WAKEUPS) ||
           wl_metric_of(query)->kind == WL_EVENTS_WAKEUP ||
           wl_fail(error, WL_ERROR_USAGE, "the %s view has no key '%s'; use the wakeups view",
                   view->name, key->name);
}

static bool check_query(const wl_view *view, const wl_query *query, GError **error)
{
    if (wl_metric_of(query) != &wl_metrics[0] && !(view->traits & WL_VIEW_TAKES_METRIC))
        return wl_fail(
            error, WL_ERROR_USAGE,
            "the %s view has no --metric; use it with hotspots, tree, callers, source or asm",
            view->name);
    for (size_t i = 0; i < query->by.count; i++)
        if (!check_key(view, query, query->by.at[i], error))
            return false;
    for (guint i = 0; i < query->filters->len; i++)
        if (!check_key(view, query, g_array_index(query->filters, wl_filter, i).key, error))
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
    if (!check_query(view, query, error) ||
        !wl_build_with_metric(view->build, profile, query, report, error))
        return NULL;
    wl_add_recording_notes(report, profile);
    if ((view->traits & WL_VIEW_SHOWS_SAMPLES) && wl_metric_of(query)->kind == WL_EVENTS_CPU)
        wl_add_coverage_notes(report, profile, query);
    return g_steal_pointer(&report);
}
