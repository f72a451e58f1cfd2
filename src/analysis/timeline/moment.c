/* moment.c: finds the event at one place of a row, and puts it in words. */
#include <math.h>

#include "analysis/timeline/sheet.h"
#include "profile/selection.h"

enum {
    BLOCK_EVENTS = 256
};

typedef struct {
    double start_ns, end_ns;
} block;

typedef struct {
    const wl_lane *lane;
    const wl_event *event;
    wl_piece piece;
    double amount;      /* in the range */
    double distance_ns; /* from its middle */
} candidate;

static GArray *find_blocks(const wl_lane *lane)
{
    static const wl_sheet unfiltered = {0};
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(block));
    for (guint i = 0; i < lane->positions->len; i++) {
        if (i % BLOCK_EVENTS == 0)
            g_array_append_vals(blocks, &(block){INFINITY, -INFINITY}, 1);
        block *last = &g_array_index(blocks, block, blocks->len - 1);
        wl_piece piece;
        if (wl_sheet_event(&unfiltered, lane, i, &piece))
            *last = (block){MIN(last->start_ns, piece.start_ns), MAX(last->end_ns, piece.end_ns)};
    }
    return blocks;
}

static void consider(candidate *best, candidate next, block range)
{
    const wl_piece *piece = &next.piece;
    double overlap_ns = MIN(piece->end_ns, range.end_ns) - MAX(piece->start_ns, range.start_ns);
    next.amount = overlap_ns * (piece->base > 0 ? piece->base : piece->amount) /
                  (piece->end_ns - piece->start_ns);
    next.distance_ns = fabs(piece->start_ns + piece->end_ns - range.start_ns - range.end_ns) / 2;
    if (next.amount > best->amount ||
        (next.amount == best->amount && next.distance_ns < best->distance_ns))
        *best = next;
}

static void search(candidate *best, const wl_sheet *sheet, wl_lane *lane, block range)
{
    if (!lane->blocks)
        lane->blocks = find_blocks(lane);
    for (guint at = 0; at < lane->blocks->len; at++) {
        const block *times = &g_array_index(lane->blocks, block, at);
        if (times->start_ns >= range.end_ns || times->end_ns <= range.start_ns)
            continue;
        for (guint i = at * BLOCK_EVENTS; i < MIN((at + 1) * BLOCK_EVENTS, lane->positions->len);
             i++) {
            candidate next = {.lane = lane};
            next.event = wl_sheet_event(sheet, lane, i, &next.piece);
            if (next.event)
                consider(best, next, range);
        }
    }
}

/* Takes the value, and leaves the fact out if that is NULL. */
static void add_fact(wl_moment *moment, const char *name, char *value)
{
    if (value)
        g_array_append_vals(moment->facts, &(wl_fact){name, value}, 1);
}

static char *number_text(uint32_t number)
{
    return number == WL_NO_VALUE ? NULL : g_strdup_printf("%u", number);
}

static char *time_text(uint64_t time_ns)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double value = (double)time_ns;
    size_t unit = 0;
    for (; value >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1000;
    return g_strdup_printf("%.4g %s", value, units[unit]);
}

static char *known_text(const wl_profile *profile, uint32_t id)
{
    const char *text = wl_profile_text(profile, id);
    return text && *text ? g_strdup(text) : NULL;
}

static void add_owner(wl_moment *moment, const wl_profile *profile, const wl_event *event)
{
    uint32_t process = wl_thread_at(profile, event->thread)->process;
    add_fact(moment, "Process", known_text(profile, wl_process_at(profile, process)->name));
    add_fact(moment, "Thread", event->thread ? wl_thread_title(profile, event->thread) : NULL);
    add_fact(moment, "CPU", number_text(event->cpu));
}

static void describe_work(wl_moment *moment, const wl_profile *profile, const candidate *found)
{
    const wl_event *event = found->event;
    if (!event->duration_ns) {
        moment->duration_ns = MIN(event->weight, event->start_ns);
        moment->start_ns -= moment->duration_ns;
    }
    /* Time that the kernel counted but no sample saw is spread over a span, mostly of sleep. */
    const char *counted =
        event->weight < event->duration_ns ? "Ran for part of this time" : "Running";
    moment->title = g_strdup(event->count ? "Sample" : counted);
    add_owner(moment, profile, event);
    add_fact(moment, "CPU time", time_text(event->weight));
}

static void describe_wakeup(wl_moment *moment, const wl_profile *profile, const candidate *found)
{
    const wl_event *event = found->event;
    const char *source = wl_profile_text(profile, event->detail);
    moment->title = g_strconcat(wl_series_name(profile, found->lane->type, event->label),
                                source ? ": " : NULL, source, NULL);
    add_owner(moment, profile, event);
    add_fact(moment, "Firings", event->count != 1 ? number_text(event->count) : NULL);
    add_fact(moment, "Wake-ups", event->wakeups > 1 ? number_text(event->wakeups) : NULL);
    add_fact(moment, "Sleep lost", event->wakeups ? time_text(event->weight) : NULL);
}

static void describe_span(wl_moment *moment, const wl_profile *profile, const candidate *found)
{
    const wl_event *event = found->event;
    const wl_row_type *type = found->lane->type;
    const wl_track *track = wl_track_at(profile, event->track);
    moment->title =
        type->kind == WL_ROW_LEVEL
            ? g_strdup_printf("%.4g %s", wl_level(type, found->piece.amount, found->piece.base),
                              type->unit)
            : g_strdup(wl_series_name(profile, type, event->label));
    if (type->track == WL_TRACK_METER)
        add_fact(moment, "Energy", g_strdup_printf("%.4g J", (double)event->weight / 1e6));
    else if (event->weight != WL_UNKNOWN && event->weight != event->duration_ns)
        add_fact(moment, "Time in this state", time_text(event->weight));
    add_fact(moment, "Entries", event->count > 1 ? number_text(event->count) : NULL);
    add_fact(moment, "CPU", number_text(event->cpu));
    add_fact(moment, "Role", known_text(profile, track->role));
    add_fact(moment, "Read from", known_text(profile, track->origin));
}

static void clear_fact(void *fact)
{
    g_free(((wl_fact *)fact)->value);
}

static void add_stack(wl_moment *moment, const wl_profile *profile, const wl_query *query,
                      uint32_t stack)
{
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    const GArray *locations = wl_selection_stack(selection, stack);
    for (guint i = 0; stack && i < locations->len; i++)
        g_array_append_vals(moment->stack,
                            wl_location_at(profile, g_array_index(locations, uint32_t, i)), 1);
}

wl_moment *wl_find_moment(const wl_profile *profile, const wl_sheet *sheet, const wl_row *row,
                          const wl_query *query)
{
    static void (*const describers[WL_EVENT_KINDS])(wl_moment *, const wl_profile *,
                                                    const candidate *) = {
        [WL_EVENTS_CPU] = describe_work,
        [WL_EVENTS_OTHER_CPU] = describe_work,
        [WL_EVENTS_SPAN] = describe_span,
        [WL_EVENTS_WAKEUP] = describe_wakeup,
    };
    candidate best = {0};
    for (guint i = 0; i < row->lanes->len; i++)
        search(&best, sheet, row->lanes->pdata[i],
               (block){(double)query->from_ns, (double)query->to_ns});
    if (!best.event)
        return NULL;
    wl_moment *moment = g_new(wl_moment, 1);
    *moment = (wl_moment){best.event->start_ns, best.event->duration_ns, NULL,
                          g_array_new(FALSE, FALSE, sizeof(wl_fact)),
                          g_array_new(FALSE, FALSE, sizeof(wl_location))};
    g_array_set_clear_func(moment->facts, clear_fact);
    describers[best.lane->kind](moment, profile, &best);
    add_stack(moment, profile, query, best.event->stack);
    return moment;
}

void wl_moment_free(wl_moment *moment)
{
    g_array_unref(moment->stack);
    g_array_unref(moment->facts);
    g_free(moment->title);
    g_free(moment);
}
