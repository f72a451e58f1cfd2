/* track_sums.c: adds up the spans of one kind of track. */
#include "analysis/platform/track_sums.h"

#include <math.h>

static wl_track_sum start_sum(const wl_profile *profile, const wl_event *span)
{
    const wl_track *track = wl_track_at(profile, span->track);
    const char *role = wl_profile_text(profile, track->role);
    return (wl_track_sum){
        .name = wl_profile_text(profile, track->name),
        .role = *role ? role : NULL,
        .origin = wl_profile_text(profile, track->origin),
        .state = wl_profile_text(profile, span->label),
        .track = span->track,
        .first = NAN,
        .last = NAN,
        .least = NAN,
        .most = NAN,
        .mean = NAN,
    };
}

static uint64_t plus(uint64_t sum, uint64_t part)
{
    return sum == WL_UNKNOWN || part == WL_UNKNOWN ? WL_UNKNOWN : sum + part;
}

static void add_number(wl_track_sum *sum, double number, uint64_t duration_ns)
{
    if (isnan(sum->first))
        sum->first = sum->least = sum->most = sum->mean = number;
    sum->last = number;
    sum->least = MIN(sum->least, number);
    sum->most = MAX(sum->most, number);
    sum->numbered_ns += duration_ns;
    if (sum->numbered_ns)
        sum->mean += (number - sum->mean) * (double)duration_ns / (double)sum->numbered_ns;
}

static void add_span(wl_track_sum *sum, const wl_profile *profile, const wl_event *span)
{
    sum->amount = plus(sum->amount, span->weight);
    sum->entries = plus(sum->entries, span->count == WL_NO_VALUE ? WL_UNKNOWN : span->count);
    if (g_strcmp0(wl_profile_text(profile, span->label), "suspended") == 0)
        sum->suspended_ns = plus(sum->suspended_ns, span->weight);
    /* Polled states share a span, which counts once. */
    uint64_t end_ns = span->start_ns + span->duration_ns;
    if (end_ns > sum->end_ns) {
        sum->covered_ns += end_ns - MAX(span->start_ns, sum->end_ns);
        sum->end_ns = end_ns;
    }
    if (span->detail != WL_NO_VALUE)
        add_number(sum, span->detail, span->duration_ns);
}

GArray *wl_sum_tracks(const wl_profile *profile, const wl_query *query, wl_track_kind kind,
                      wl_sum_by by)
{
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(wl_track_sum));
    g_autoptr(wl_index) index = wl_index_new();
    g_autofree uint64_t *track_amounts = g_new0(uint64_t, profile->tracks->len);
    const GArray *spans = profile->events[WL_EVENTS_SPAN];
    for (guint i = 0; i < spans->len; i++) {
        wl_event span = g_array_index(spans, wl_event, i);
        if (wl_track_at(profile, span.track)->kind != kind || !wl_query_clip(query, &span))
            continue;
        const uint32_t parts[] = {[WL_SUM_BY_STATE] = span.label, [WL_SUM_BY_NUMBER] = span.detail};
        uint32_t at = wl_index_add(index, span.track, parts[by]);
        if (at == sums->len) {
            wl_track_sum sum = start_sum(profile, &span);
            g_array_append_val(sums, sum);
        }
        add_span(&g_array_index(sums, wl_track_sum, at), profile, &span);
        track_amounts[span.track] = plus(track_amounts[span.track], span.weight);
    }
    for (guint i = 0; i < sums->len; i++) {
        wl_track_sum *sum = &g_array_index(sums, wl_track_sum, i);
        sum->track_amount = track_amounts[sum->track];
    }
    return sums;
}
