/* pyramid.c: sums of like events over ever larger blocks of time. */
#include "analysis/timeline/pyramid.h"

enum {
    LEAF_EVENTS = 256,
    FAN_OUT = 4,
    MOST_LEVELS = 16,
    /* An event longer than this share of the run would put its whole block on many an edge. */
    LONG_EVENT_SHARE = 1024,
    MOST_COUNT = WL_NO_VALUE - 1,
};

typedef struct {
    uint32_t identity;
    uint32_t first; /* the position of its first event */
    uint64_t weight, count, wakeups;
} sum;

typedef struct {
    uint64_t start_ns, end_ns;
    sum *sums;   /* NULL where too few events are alike for merging to pay */
    size_t cost; /* how many sums or events it takes to read */
} block;

struct wl_pyramid {
    const GArray *events;
    wl_event_kind kind;
    wl_identities *identities;
    GArray *order;  /* uint32_t: positions of events, roughly by time */
    GArray *meters; /* wl_event: readings, which views need one by one */
    GArray *levels[MOST_LEVELS];
    int top;
    uint64_t weight;
    /* What is being added up. */
    sum *sums;
    size_t sum_count;
    GArray *apart; /* sum: events that the range cuts, which may leave them weighing nothing */
    uint32_t *slot_of_identity; /* one more than its place in `sums`, or 0 */
};

static const wl_event *event_at(const wl_pyramid *pyramid, uint32_t position)
{
    return &g_array_index(pyramid->events, wl_event, position);
}

static block *block_at(const wl_pyramid *pyramid, int level, size_t index)
{
    return &g_array_index(pyramid->levels[level], block, index);
}

static inline void add(wl_pyramid *pyramid, sum part)
{
    uint32_t *slot = &pyramid->slot_of_identity[part.identity];
    if (!*slot) {
        pyramid->sums[pyramid->sum_count++] = part;
        *slot = (uint32_t)pyramid->sum_count;
        return;
    }
    sum *whole = &pyramid->sums[*slot - 1];
    whole->first = MIN(whole->first, part.first);
    whole->weight += part.weight;
    whole->count += part.count;
    whole->wakeups += part.wakeups;
}

static void forget_sums(wl_pyramid *pyramid)
{
    for (size_t i = 0; i < pyramid->sum_count; i++)
        pyramid->slot_of_identity[pyramid->sums[i].identity] = 0;
    pyramid->sum_count = 0;
}

static void add_leaf(wl_pyramid *pyramid, size_t index, const wl_query *range)
{
    size_t end = MIN((index + 1) * LEAF_EVENTS, pyramid->order->len);
    for (size_t i = index * LEAF_EVENTS; i < end; i++) {
        uint32_t position = g_array_index(pyramid->order, uint32_t, i);
        wl_event event = *event_at(pyramid, position);
        if (range && !wl_query_clip(range, &event))
            continue;
        sum part = {pyramid->identities->of_event[position], position, event.weight, event.count,
                    event.wakeups};
        if (event.duration_ns == event_at(pyramid, position)->duration_ns)
            add(pyramid, part);
        else
            g_array_append_val(pyramid->apart, part);
    }
}

/* Adds the part of a block that is in a range, or with NULL all of it. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_LEVELS
static void add_block(wl_pyramid *pyramid, int level, size_t index, const wl_query *range)
{
    const block *whole = block_at(pyramid, level, index);
    if (range && (whole->start_ns >= range->to_ns || whole->end_ns < range->from_ns))
        return;
    if (range && whole->start_ns >= range->from_ns && whole->end_ns < range->to_ns)
        range = NULL;
    if (!range && whole->sums) {
        for (size_t i = 0; i < whole->cost; i++)
            add(pyramid, whole->sums[i]);
    } else if (level == 0) {
        add_leaf(pyramid, index, range);
    } else {
        size_t end = MIN((index + 1) * FAN_OUT, pyramid->levels[level - 1]->len);
        for (size_t child = index * FAN_OUT; child < end; child++)
            add_block(pyramid, level - 1, child, range);
    }
}

/* Keeping only the sums that halve the work also keeps all of them fewer than the events. */
static void add_new_block(wl_pyramid *pyramid, int level, block fresh)
{
    size_t index = g_array_append_val(pyramid->levels[level], fresh)->len - 1;
    add_block(pyramid, level, index, NULL);
    if (pyramid->sum_count <= fresh.cost / 2) {
        block *kept = block_at(pyramid, level, index);
        kept->sums = g_memdup2(pyramid->sums, pyramid->sum_count * sizeof(sum));
        kept->cost = pyramid->sum_count;
    }
    forget_sums(pyramid);
}

static block part_at(const wl_pyramid *pyramid, int level, size_t index)
{
    if (level > 0)
        return *block_at(pyramid, level - 1, index);
    const wl_event *event = event_at(pyramid, g_array_index(pyramid->order, uint32_t, index));
    uint64_t end_ns = event->start_ns + event->duration_ns;
    return (block){event->start_ns, end_ns < event->start_ns ? UINT64_MAX : end_ns, NULL, 1};
}

static void add_level(wl_pyramid *pyramid, int level)
{
    size_t count = level ? pyramid->levels[level - 1]->len : pyramid->order->len;
    size_t width = level ? FAN_OUT : LEAF_EVENTS;
    pyramid->levels[level] = g_array_new(FALSE, FALSE, sizeof(block));
    for (size_t first = 0; first < count; first += width) {
        block fresh = {.start_ns = UINT64_MAX};
        for (size_t i = first; i < MIN(first + width, count); i++) {
            block part = part_at(pyramid, level, i);
            fresh.start_ns = MIN(fresh.start_ns, part.start_ns);
            fresh.end_ns = MAX(fresh.end_ns, part.end_ns);
            fresh.cost += part.cost;
        }
        add_new_block(pyramid, level, fresh);
    }
}

/* One pass of a counting sort: blocks need only be narrow, not in exact order. */
static void put_in_order(wl_pyramid *pyramid, const wl_profile *profile)
{
    guint count = pyramid->events->len;
    guint bins = count / LEAF_EVENTS + 1;
    double bins_per_ns = bins / ((double)profile->elapsed_ns + 1);
    g_autofree uint32_t *bin_of = g_new(uint32_t, count);
    g_autofree uint32_t *next = g_new0(uint32_t, 2 * (size_t)bins + 1);
    for (guint i = 0; i < count; i++) {
        const wl_event *event = event_at(pyramid, i);
        pyramid->weight += event->weight;
        if (wl_track_at(profile, event->track)->kind == WL_TRACK_METER) {
            g_array_append_vals(pyramid->meters, event, 1);
            bin_of[i] = WL_NO_VALUE;
            continue;
        }
        bool is_long = event->duration_ns > profile->elapsed_ns / LONG_EVENT_SHARE;
        bin_of[i] = (uint32_t)MIN((double)event->start_ns * bins_per_ns, bins - 1) + is_long * bins;
        next[bin_of[i] + 1]++;
    }
    for (size_t bin = 1; bin < 2 * (size_t)bins; bin++)
        next[bin] += next[bin - 1];
    g_array_set_size(pyramid->order, count - pyramid->meters->len);
    for (guint i = 0; i < count; i++)
        if (bin_of[i] != WL_NO_VALUE)
            g_array_index(pyramid->order, uint32_t, next[bin_of[i]]++) = i;
}

wl_pyramid *wl_pyramid_new(const wl_profile *profile, wl_event_kind kind, unsigned parts)
{
    wl_pyramid *pyramid = g_new0(wl_pyramid, 1);
    pyramid->events = profile->events[kind];
    pyramid->kind = kind;
    pyramid->identities = wl_identities_new(profile, kind, parts);
    pyramid->order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    pyramid->meters = g_array_new(FALSE, FALSE, sizeof(wl_event));
    pyramid->sums = g_new(sum, pyramid->identities->examples->len);
    pyramid->slot_of_identity = g_new0(uint32_t, pyramid->identities->examples->len);
    put_in_order(pyramid, profile);
    add_level(pyramid, 0);
    while (pyramid->levels[pyramid->top]->len > 1)
        add_level(pyramid, ++pyramid->top);
    return pyramid;
}

void wl_pyramid_free(wl_pyramid *pyramid)
{
    for (int level = 0; level <= pyramid->top; level++) {
        for (guint i = 0; i < pyramid->levels[level]->len; i++)
            g_free(block_at(pyramid, level, i)->sums);
        g_array_unref(pyramid->levels[level]);
    }
    g_free(pyramid->slot_of_identity);
    g_free(pyramid->sums);
    g_array_unref(pyramid->meters);
    g_array_unref(pyramid->order);
    wl_identities_free(pyramid->identities);
    g_free(pyramid);
}

static int in_order_of_sight(const void *left, const void *right)
{
    const sum *a = left;
    const sum *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

/* It takes several events if the counts do not fit in one. */
static void append_sum(GArray *events, wl_event event, sum left)
{
    bool knows_count = event.count != WL_NO_VALUE;
    left.count = knows_count ? left.count : 0;
    left.weight = event.weight == WL_UNKNOWN ? WL_UNKNOWN : left.weight;
    do {
        event.weight = left.weight;
        event.count = knows_count ? (uint32_t)MIN(left.count, MOST_COUNT) : WL_NO_VALUE;
        event.wakeups = (uint32_t)MIN(left.wakeups, MOST_COUNT);
        g_array_append_val(events, event);
        left.weight = left.weight == WL_UNKNOWN ? WL_UNKNOWN : 0;
        left.count -= knows_count ? event.count : 0;
        left.wakeups -= event.wakeups;
    } while (left.count || left.wakeups);
}

GArray *wl_pyramid_events(wl_pyramid *pyramid, const wl_query *query)
{
    GArray *events = g_array_copy(pyramid->meters);
    if (!pyramid->order->len)
        return events;
    g_autoptr(GArray) sums = pyramid->apart = g_array_new(FALSE, FALSE, sizeof(sum));
    add_block(pyramid, pyramid->top, 0, query);
    pyramid->apart = NULL;
    g_array_append_vals(sums, pyramid->sums, (guint)pyramid->sum_count);
    g_array_sort(sums, in_order_of_sight);
    wl_event outside = {.start_ns = UINT64_MAX, .weight = pyramid->weight};
    for (guint i = 0; i < sums->len; i++) {
        const sum *next = &g_array_index(sums, sum, i);
        wl_event event = g_array_index(pyramid->identities->examples, wl_event, next->identity);
        event.start_ns = query->from_ns;
        event.duration_ns = 0;
        append_sum(events, event, *next);
        outside.weight -= next->weight;
    }
    forget_sums(pyramid);
    /* The notes on trust compare all CPU time, in the range or not, with the kernel's count. */
    if (pyramid->kind == WL_EVENTS_CPU)
        g_array_append_val(events, outside);
    return events;
}
