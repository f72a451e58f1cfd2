/* identities.c: numbers events so that those which differ only in time and size share a number. */
#include "analysis/timeline/identities.h"

/* Any other key of events needs every part. */
static const struct {
    const char *key;
    unsigned parts;
} needs[] = {
    {"process", 0},        {"pid", 0},         {"thread", WL_BY_THREAD},
    {"tid", WL_BY_THREAD}, {"cpu", WL_BY_CPU}, {"cause", 0},
    {"source", 0},
};

static unsigned parts_for(const wl_key *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (g_str_equal(needs[i].key, key->name))
            return needs[i].parts;
    return key->of_location ? WL_BY_STACK : WL_IDENTITY_MASKS - 1;
}

unsigned wl_identity_parts(const wl_query *query)
{
    unsigned parts = 0;
    for (size_t i = 0; i < query->by.count; i++)
        parts |= parts_for(query->by.at[i]);
    for (guint i = 0; i < query->filters->len; i++)
        parts |= parts_for(g_array_index(query->filters, wl_filter, i).key);
    return parts;
}

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* An unknown amount or count cannot be added to a known one, so it is an identity of its own. */
static uint32_t unknowns(const wl_event *event)
{
    return (event->weight == WL_UNKNOWN) * 2U + (event->count == WL_NO_VALUE);
}

/* A metric skips firings that weigh nothing, so they must not decide the order of equal rows. */
static uint32_t zeros(wl_event_kind kind, const wl_event *event)
{
    return kind == WL_EVENTS_WAKEUP ? (event->weight == 0) * 2U + (event->wakeups == 0) : 0;
}

wl_identities *wl_identities_new(const wl_profile *profile, wl_event_kind kind, unsigned parts)
{
    const GArray *events = profile->events[kind];
    wl_identities *identities = g_new(wl_identities, 1);
    *identities =
        (wl_identities){g_new(uint32_t, events->len), g_array_new(FALSE, FALSE, sizeof(wl_event))};
    g_autoptr(wl_index) whats = wl_index_new(), wholes = wl_index_new();
    for (guint i = 0; i < events->len; i++) {
        const wl_event *event = &g_array_index(events, wl_event, i);
        uint32_t place = kind == WL_EVENTS_SPAN ? event->track << 2 | unknowns(event)
                         : parts & WL_BY_CPU    ? event->cpu
                                                : 0;
        uint32_t identity = wl_index_add(whats, pair(event->label, event->detail), place);
        if (kind != WL_EVENTS_SPAN) {
            uint32_t owner = parts & WL_BY_THREAD ? event->thread
                                                  : wl_thread_at(profile, event->thread)->process;
            identity = wl_index_add(wholes, pair(owner, parts & WL_BY_STACK ? event->stack : 0),
                                    identity << 4 | zeros(kind, event) << 2 | unknowns(event));
        }
        if (identity == identities->examples->len)
            g_array_append_vals(identities->examples, event, 1);
        identities->of_event[i] = identity;
    }
    return identities;
}

void wl_identities_free(wl_identities *identities)
{
    g_array_unref(identities->examples);
    g_free(identities->of_event);
    g_free(identities);
}
