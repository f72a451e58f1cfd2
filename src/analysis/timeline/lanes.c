/* lanes.c: a profile's events, dealt out by thread and by track. */
#include "analysis/timeline/lanes.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct {
    const wl_row_type *type;
    const char *name;
    uint32_t depth; /* of a sleep state */
} known_label;

/* Fixed, so that a cause has the same colour in every result. */
static const char *const causes[] = {WL_CAUSE_TIMER,     WL_CAUSE_IRQ,       WL_CAUSE_IPI,
                                     WL_CAUSE_WORKQUEUE, WL_CAUSE_SCHEDULER, WL_CAUSE_COLLECTOR,
                                     WL_CAUSE_UNKNOWN};

static void free_lane(void *pointer)
{
    wl_lane *lane = pointer;
    g_clear_pointer(&lane->curves, g_array_unref);
    g_clear_pointer(&lane->blocks, g_array_unref);
    g_array_unref(lane->positions);
    g_free(lane);
}

static wl_lane *add_lane(wl_lanes *lanes, const wl_row_type *type, wl_event_kind kind,
                         uint32_t owner)
{
    wl_lane *lane = g_new(wl_lane, 1);
    *lane = (wl_lane){type, kind, owner, lanes->profile->events[kind],
                      .positions = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_ptr_array_add(lanes->all, lane);
    return lane;
}

static void deal(wl_lanes *lanes, wl_lane *lane, uint32_t position)
{
    const wl_row_type *type = lane->type;
    const wl_event *event = &g_array_index(lane->events, wl_event, position);
    wl_piece piece;
    if (!wl_measure(type, event, &piece))
        return;
    g_array_append_val(lane->positions, position);
    lane->amount += piece.amount;
    if (piece.base > 0)
        lane->peak = MAX(lane->peak, wl_level(type, piece.amount, piece.base));
    if (!type->series &&
        wl_index_add(lanes->label_index, (uintptr_t)type, event->label) == lanes->labels->len) {
        known_label label = {type, wl_series_name(lanes->profile, type, event->label),
                             type->track == WL_TRACK_CPU_IDLE ? event->detail : 0};
        g_array_append_val(lanes->labels, label);
    }
}

static void add_threads(wl_lanes *lanes, wl_event_kind kind, wl_row_type_number type)
{
    const GArray *events = lanes->profile->events[kind];
    g_autofree wl_lane **of_thread = g_new0(wl_lane *, lanes->profile->threads->len);
    for (guint i = 0; i < events->len; i++) {
        uint32_t thread = g_array_index(events, wl_event, i).thread;
        if (!of_thread[thread])
            of_thread[thread] = add_lane(lanes, &wl_row_types[type], kind, thread);
        deal(lanes, of_thread[thread], i);
    }
}

static void add_wakeups(wl_lanes *lanes)
{
    bool is_traced = wl_profile_stat(lanes->profile, WL_STAT_SHALLOW_SLEEP_NS) != WL_UNKNOWN;
    const wl_row_type *type = &wl_row_types[is_traced ? WL_ROWS_WAKEUPS : WL_ROWS_FIRINGS];
    wl_lane *all = add_lane(lanes, type, WL_EVENTS_WAKEUP, false);
    wl_lane *of_target = add_lane(lanes, type, WL_EVENTS_WAKEUP, true);
    bool has_bystanders = false;
    for (guint i = 1; i < lanes->profile->processes->len; i++)
        has_bystanders |= wl_process_at(lanes->profile, i)->is_bystander;
    for (guint i = 0; i < all->events->len; i++) {
        deal(lanes, all, i);
        if (has_bystanders &&
            wl_is_of_target(lanes->profile, &g_array_index(all->events, wl_event, i)))
            deal(lanes, of_target, i);
    }
}

static void add_tracks(wl_lanes *lanes)
{
    const wl_profile *profile = lanes->profile;
    g_autofree wl_lane **of_track = g_new0(wl_lane *, profile->tracks->len);
    for (guint i = 1; i < profile->tracks->len; i++)
        for (const wl_row_type *type = wl_row_types; type < wl_row_types + WL_ROW_TYPES; type++)
            if (type->track && type->track == wl_track_at(profile, i)->kind)
                of_track[i] = add_lane(lanes, type, WL_EVENTS_SPAN, i);
    const GArray *spans = profile->events[WL_EVENTS_SPAN];
    for (guint i = 0; i < spans->len; i++) {
        wl_lane *lane = of_track[g_array_index(spans, wl_event, i).track];
        if (lane)
            deal(lanes, lane, i);
    }
}

static void add_period(wl_lanes *lanes, wl_lane *lane, uint64_t from_ns, uint64_t to_ns,
                       uint32_t label)
{
    uint64_t time_ns = MAX(from_ns, to_ns) - from_ns;
    wl_event period = {from_ns, time_ns, time_ns, WL_NO_VALUE, .cpu = WL_NO_VALUE, .label = label};
    deal(lanes, lane, g_array_append_val(lanes->suspends, period)->len - 1);
}

static void add_suspends(wl_lanes *lanes)
{
    const GArray *suspensions = lanes->profile->suspensions;
    if (!suspensions->len)
        return;
    wl_lane *lane = add_lane(lanes, &wl_row_types[WL_ROWS_SUSPEND], WL_EVENTS_SPAN, 0);
    lane->events = lanes->suspends;
    uint64_t woke_ns = 0;
    for (guint i = 0; i < suspensions->len; i++) {
        const wl_suspension *next = &g_array_index(suspensions, wl_suspension, i);
        add_period(lanes, lane, woke_ns, next->start_ns, WL_LABEL_AWAKE);
        woke_ns = next->start_ns + next->duration_ns;
        add_period(lanes, lane, next->start_ns, woke_ns, WL_LABEL_SUSPENDED);
    }
    add_period(lanes, lane, woke_ns, lanes->profile->elapsed_ns, WL_LABEL_AWAKE);
}

static int in_order_shown(const void *left, const void *right, void *profile)
{
    const wl_lane *a = *(wl_lane *const *)left;
    const wl_lane *b = *(wl_lane *const *)right;
    if (a->type != b->type)
        return COMPARE(a->type, b->type);
    if (a->kind == WL_EVENTS_SPAN)
        return COMPARE(wl_track_at(profile, a->owner)->cpu, wl_track_at(profile, b->owner)->cpu);
    return COMPARE(b->amount, a->amount);
}

wl_lanes *wl_lanes_new(const wl_profile *profile)
{
    wl_lanes *lanes = g_new(wl_lanes, 1);
    *lanes = (wl_lanes){profile, g_ptr_array_new_with_free_func(free_lane),
                        g_array_new(FALSE, FALSE, sizeof(wl_event)),
                        g_array_new(FALSE, FALSE, sizeof(known_label)), wl_index_new()};
    add_threads(lanes, WL_EVENTS_CPU, WL_ROWS_THREAD);
    add_threads(lanes, WL_EVENTS_OTHER_CPU, WL_ROWS_OTHER_THREAD);
    add_wakeups(lanes);
    add_tracks(lanes);
    add_suspends(lanes);
    for (guint i = lanes->all->len; i-- > 0;) {
        const wl_lane *lane = lanes->all->pdata[i];
        if (!lane->positions->len || (lane->type->hides_if_nothing && lane->amount == 0))
            g_ptr_array_remove_index(lanes->all, i);
    }
    g_ptr_array_sort_with_data(lanes->all, in_order_shown, (void *)profile);
    return lanes;
}

void wl_lanes_free(wl_lanes *lanes)
{
    wl_index_free(lanes->label_index);
    g_array_unref(lanes->labels);
    g_array_unref(lanes->suspends);
    g_ptr_array_unref(lanes->all);
    g_free(lanes);
}

/* The rank that a name has in every result, or -1. */
static int fixed_rank(const known_label *label)
{
    if (label->type->kind != WL_ROW_RATE)
        return g_str_equal(label->name, WL_STATE_ACTIVE) || g_str_equal(label->name, "awake") ? 0
                                                                                              : -1;
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (g_str_equal(label->name, causes[i]))
            return (int)i;
    return -1;
}

unsigned wl_lanes_rank(const wl_lanes *lanes, const wl_row_type *type, uint32_t label)
{
    if (type->series)
        return 0;
    const known_label *own = &g_array_index(
        lanes->labels, known_label, wl_index_find(lanes->label_index, (uintptr_t)type, label));
    if (fixed_rank(own) >= 0)
        return (unsigned)fixed_rank(own);
    unsigned rank = type->kind == WL_ROW_RATE ? G_N_ELEMENTS(causes) : 1;
    for (guint i = 0; i < lanes->labels->len; i++) {
        const known_label *other = &g_array_index(lanes->labels, known_label, i);
        rank += other->type == type && fixed_rank(other) < 0 &&
                (other->depth != own->depth ? other->depth < own->depth
                                            : strverscmp(other->name, own->name) < 0);
    }
    return rank;
}
