/* views.c: the table of views. */
#include "analysis/views.h"

#include "analysis/trust.h"
#include "base/error.h"

const wl_view wl_views[] = {
    {"summary", "the run at a glance, and how far to trust it", wl_view_summary, 0},
    {"hotspots", "CPU time by function, or by any keys", wl_view_hotspots,
     WL_VIEW_TAKES_KEYS | WL_VIEW_TAKES_FUNCTION},
    {"tree", "CPU time from each thread's entry down through its calls", wl_view_tree,
     WL_VIEW_TAKES_KEYS | WL_VIEW_TAKES_FUNCTION},
    {"callers", "the calls that lead to one function", wl_view_callers,
     WL_VIEW_TAKES_KEYS | WL_VIEW_TAKES_FUNCTION},
    {"source", "one function's source, with the time on each line", wl_view_source,
     WL_VIEW_TAKES_FUNCTION | WL_VIEW_SHOWS_SOURCE},
    {"asm", "one function's machine code, with the time on each instruction", wl_view_asm,
     WL_VIEW_TAKES_FUNCTION | WL_VIEW_SHOWS_CODE},
    {"energy", "joules by meter, and by process, function or any keys", wl_view_energy,
     WL_VIEW_TAKES_KEYS},
    {"platform", "devices, temperatures, wakeup sources, backlight, power supplies and suspend",
     wl_view_platform, 0},
};
const size_t wl_view_count = G_N_ELEMENTS(wl_views);

static bool check_query(const wl_view *view, const wl_query *query, GError **error)
{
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
    wl_add_trust_notes(report, profile, query);
    return g_steal_pointer(&report);
}
