/* timeline.c: cuts rows into columns. */
#include "analysis/timeline/timeline.h"
struct wl_timeline {
    const wl_profile *profile;
};
wl_timeline *wl_timeline_new(const wl_profile *profile)
{
    return g_memdup2(&(wl_timeline){profile}, sizeof(wl_timeline));
}
void wl_timeline_free(wl_timeline *timeline)
{
    g_free(timeline);
}
const wl_profile *wl_timeline_profile(const wl_timeline *timeline)
{
    return timeline->profile;
}
wl_chart *wl_timeline_chart(wl_timeline *timeline, G_GNUC_UNUSED const wl_query *query,
                            unsigned pixels, G_GNUC_UNUSED unsigned first_row,
                            G_GNUC_UNUSED unsigned row_count)
{
    return g_memdup2(&(wl_chart){0, timeline->profile->elapsed_ns, pixels,
                                 g_array_new(0, 0, sizeof(wl_chart_row))},
                     sizeof(wl_chart));
}
void wl_chart_free(wl_chart *chart)
{
    g_array_unref(chart->rows);
    g_free(chart);
}
bool wl_timeline_moment(G_GNUC_UNUSED wl_timeline *timeline, G_GNUC_UNUSED const wl_query *query,
                        G_GNUC_UNUSED const char *row_id, wl_moment **moment,
                        G_GNUC_UNUSED GError **error)
{
    *moment = NULL;
    return true;
}
void wl_moment_free(wl_moment *moment)
{
    g_free(moment);
}
