/* sheet.c: the rows that a timeline has under one set of filters. */
#include "analysis/timeline/sheet.h"

#include "profile/selection.h"

enum {
    /* The less busy threads share a row; a filter brings them out. */
    MOST_THREAD_ROWS = 100,
    MOST_OTHER_THREAD_ROWS = 30,
    /* What the filters do to a lane's events. */
    SOME_PASS = 1 << 0,
    SOME_FAIL = 1 << 1,
};

/* One example of each identity stands for all its events. */
static bool *test_identities(const wl_profile *profile, wl_event_kind kind, const wl_query *query,
                             const wl_identities *identities)
{
    wl_profile examples = *profile;
    examples.events[kind] = identities->examples;
    g_autoptr(wl_selection) selection = wl_selection_new(&examples, query);
    bool *passes = g_new0(bool, identities->examples->len + 1);
    wl_event event;
    for (guint position = 0; wl_selection_next(selection, kind, &position, &event);)
        passes[position - 1] = true;
    return passes;
}

/* Returns SOME_PASS and SOME_FAIL for each owner of a lane, or NULL if no filter applies. */
static uint8_t *apply_filters(wl_sheet *sheet, const wl_profile *profile, wl_event_kind kind,
                              wl_identity_cache *cache, const wl_query *query)
{
    g_autoptr(GArray) filters = g_array_new(FALSE, FALSE, sizeof(wl_filter));
    for (guint i = 0; i < query->filters->len; i++) {
        const wl_filter *filter = &g_array_index(query->filters, wl_filter, i);
        if (kind == WL_EVENTS_WAKEUP || !filter->key->is_only_for_wakeups)
            g_array_append_vals(filters, filter, 1);
    }
    if (kind == WL_EVENTS_SPAN || !filters->len)
        return NULL;
    const wl_query own = {
        .filters = filters, .to_ns = UINT64_MAX, .hides_inlined = query->hides_inlined};
    unsigned parts = wl_identity_parts(&own) | WL_BY_THREAD;
    if (!cache->of[kind][parts])
        cache->of[kind][parts] = wl_identities_new(profile, kind, parts);
    const wl_identities *identities = sheet->identities[kind] = cache->of[kind][parts];
    sheet->passes[kind] = test_identities(profile, kind, &own, identities);

    uint8_t *outcomes = g_new0(uint8_t, profile->threads->len + 1);
    for (guint i = 0; i < identities->examples->len; i++) {
        const wl_event *example = &g_array_index(identities->examples, wl_event, i);
        uint8_t outcome = sheet->passes[kind][i] ? SOME_PASS : SOME_FAIL;
        outcomes[kind == WL_EVENTS_WAKEUP ? wl_is_of_target(profile, example) : example->thread] |=
            outcome;
        outcomes[0] |= kind == WL_EVENTS_WAKEUP ? outcome : 0;
    }
    return outcomes;
}

char *wl_thread_title(const wl_profile *profile, uint32_t thread)
{
    const wl_profile_thread *known = wl_thread_at(profile, thread);
    const char *name = wl_profile_text(profile, known->name);
    name = name && *name ? name : "unknown";
    return known->tid == WL_NO_VALUE ? g_strdup(name)
                                     : g_strdup_printf("%s (%u)", name, known->tid);
}

static char *number_filter(const char *key, uint32_t value)
{
    return value == WL_NO_VALUE ? NULL : g_strdup_printf("%s=%u", key, value);
}

static void name_track(wl_row *row, const wl_profile *profile, const wl_track *track)
{
    const char *name = wl_profile_text(profile, track->name);
    if (track->kind == WL_TRACK_CPU_IDLE || track->kind == WL_TRACK_CPU_FREQUENCY)
        row->filter = number_filter("cpu", track->cpu);
    row->name = row->filter                 ? g_strdup_printf("CPU %u", track->cpu)
                : track->cpu != WL_NO_VALUE ? g_strdup_printf("%s (CPU %u)", name, track->cpu)
                                            : g_strdup(name);
}

static void name_row(wl_row *row, const wl_profile *profile, const wl_lane *lane)
{
    if (lane->type->track) {
        name_track(row, profile, wl_track_at(profile, lane->owner));
    } else if (lane->kind == WL_EVENTS_SPAN) {
        row->name = g_strdup("Machine");
    } else if (lane->kind == WL_EVENTS_WAKEUP) {
        row->name = g_strdup(lane->owner ? "By the target" : "All CPUs");
    } else {
        row->name = wl_thread_title(profile, lane->owner);
        row->filter = number_filter("tid", wl_thread_at(profile, lane->owner)->tid);
    }
}

static void clear_row(void *pointer)
{
    wl_row *row = pointer;
    g_clear_pointer(&row->curves, g_array_unref);
    g_ptr_array_unref(row->lanes);
    g_free(row->id);
    g_free(row->name);
    g_free(row->filter);
}

static wl_row *last_row(const wl_sheet *sheet)
{
    return sheet->rows->len ? &g_array_index(sheet->rows, wl_row, sheet->rows->len - 1) : NULL;
}

static wl_row *add_row(wl_sheet *sheet, const wl_row_type *type, uint32_t number)
{
    wl_row row = {type, g_strdup_printf("%s:%u", type->id, number), .lanes = g_ptr_array_new()};
    g_array_append_val(sheet->rows, row);
    return last_row(sheet);
}

/* `place` counts the lanes of its type before it. */
static void add_lane(wl_sheet *sheet, const wl_profile *profile, wl_lane *lane, guint place,
                     bool is_whole)
{
    guint most = lane->kind == WL_EVENTS_CPU         ? MOST_THREAD_ROWS
                 : lane->kind == WL_EVENTS_OTHER_CPU ? MOST_OTHER_THREAD_ROWS
                                                     : G_MAXUINT;
    if (place < most) {
        wl_row *row = add_row(sheet, lane->type, lane->owner);
        g_ptr_array_add(row->lanes, lane);
        row->is_whole = is_whole;
        name_row(row, profile, lane);
        return;
    }
    wl_row_type_number type =
        lane->kind == WL_EVENTS_CPU ? WL_ROWS_MORE_THREADS : WL_ROWS_MORE_OTHER_THREADS;
    wl_row *row = place == most ? add_row(sheet, &wl_row_types[type], 0) : last_row(sheet);
    g_ptr_array_add(row->lanes, lane);
    g_free(row->name);
    row->name = g_strdup_printf("%u more thread%s", row->lanes->len, place == most ? "" : "s");
}

wl_sheet *wl_sheet_new(const wl_lanes *lanes, wl_identity_cache *cache, const wl_query *query)
{
    wl_sheet *sheet = g_new0(wl_sheet, 1);
    sheet->rows = g_array_new(FALSE, FALSE, sizeof(wl_row));
    g_array_set_clear_func(sheet->rows, clear_row);
    uint8_t *outcomes[WL_EVENT_KINDS];
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        outcomes[kind] = apply_filters(sheet, lanes->profile, kind, cache, query);
    guint places[WL_ROW_TYPES] = {0};
    for (guint i = 0; i < lanes->all->len; i++) {
        wl_lane *lane = lanes->all->pdata[i];
        uint8_t outcome = outcomes[lane->kind] ? outcomes[lane->kind][lane->owner] : SOME_PASS;
        if (outcome & SOME_PASS)
            add_lane(sheet, lanes->profile, lane, places[lane->type - wl_row_types]++,
                     outcome == SOME_PASS);
    }
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        g_free(outcomes[kind]);
    return sheet;
}

void wl_sheet_free(wl_sheet *sheet)
{
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        g_free(sheet->passes[kind]);
    g_array_unref(sheet->rows);
    g_free(sheet);
}
