/* explorer.c: answers many questions about one profile. */
#include "analysis/explorer.h"

struct wl_explorer {
    const wl_profile *profile;
    wl_timeline *timeline;
};

wl_explorer *wl_explorer_new(const wl_profile *profile)
{
    wl_explorer *explorer = g_new0(wl_explorer, 1);
    explorer->profile = profile;
    return explorer;
}

void wl_explorer_free(wl_explorer *explorer)
{
    g_clear_pointer(&explorer->timeline, wl_timeline_free);
    g_free(explorer);
}

wl_report *wl_explorer_report(wl_explorer *explorer, const wl_view *view, const wl_query *query,
                              GError **error)
{
    return wl_run_view(view, explorer->profile, query, error);
}

wl_timeline *wl_explorer_timeline(wl_explorer *explorer)
{
    if (!explorer->timeline)
        explorer->timeline = wl_timeline_new(explorer->profile);
    return explorer->timeline;
}
