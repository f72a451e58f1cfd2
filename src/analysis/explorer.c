/* explorer.c: shows the views a profile in which the chosen range is already summed up. */
#include "analysis/explorer.h"

#include "analysis/metrics/metrics.h"
#include "analysis/timeline/pyramid.h"

struct wl_explorer {
    const wl_profile *profile;
    wl_timeline *timeline;
    /* The fewer parts tell events apart, the more of them merge; so one for each need. */
    wl_pyramid *pyramids[WL_EVENT_KINDS][WL_IDENTITY_MASKS];
};

wl_explorer *wl_explorer_new(const wl_profile *profile)
{
    wl_explorer *explorer = g_new0(wl_explorer, 1);
    explorer->profile = profile;
    return explorer;
}

void wl_explorer_free(wl_explorer *explorer)
{
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        for (int parts = 0; parts < WL_IDENTITY_MASKS; parts++)
            g_clear_pointer(&explorer->pyramids[kind][parts], wl_pyramid_free);
    g_clear_pointer(&explorer->timeline, wl_timeline_free);
    g_free(explorer);
}

/* Whether the view reads events of a kind, and only to add them up. */
static bool only_sums(const wl_profile *profile, const wl_view *view, const wl_query *query,
                      wl_event_kind kind)
{
    const wl_metric *metric = wl_metric_of(query);
    if (!(view->traits & WL_VIEW_ONLY_SUMS) || metric->needs_times)
        return false;
    if (view->traits & WL_VIEW_TAKES_METRIC)
        return kind == metric->kind;
    bool shows_samples = view->traits & WL_VIEW_SHOWS_SAMPLES;
    /* The summary's estimate of energy matches states with frequencies by their times. */
    if (kind == WL_EVENTS_SPAN)
        return !shows_samples ||
               !(query->power_model || wl_profile_property(profile, "energy_model"));
    if (kind == WL_EVENTS_WAKEUP)
        return shows_samples || (view->traits & WL_VIEW_SHOWS_WAKEUPS);
    return kind == WL_EVENTS_CPU && shows_samples;
}

static GArray *sum_up(wl_explorer *explorer, const wl_query *query, wl_event_kind kind)
{
    unsigned parts = kind == WL_EVENTS_SPAN ? 0 : wl_identity_parts(query) | WL_BY_STACK;
    wl_pyramid **pyramid = &explorer->pyramids[kind][parts];
    if (!*pyramid)
        *pyramid = wl_pyramid_new(explorer->profile, kind, parts);
    return wl_pyramid_events(*pyramid, query);
}

wl_report *wl_explorer_report(wl_explorer *explorer, const wl_view *view, const wl_query *query,
                              GError **error)
{
    wl_profile summed = *explorer->profile;
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        summed.events[kind] = only_sums(explorer->profile, view, query, kind)
                                  ? sum_up(explorer, query, kind)
                                  : g_array_ref(summed.events[kind]);
    wl_report *report = wl_run_view(view, &summed, query, error);
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        g_array_unref(summed.events[kind]);
    return report;
}

wl_timeline *wl_explorer_timeline(wl_explorer *explorer)
{
    if (!explorer->timeline)
        explorer->timeline = wl_timeline_new(explorer->profile);
    return explorer->timeline;
}
