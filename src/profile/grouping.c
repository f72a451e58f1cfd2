/* grouping.c: sorts the chosen events, and the places in their stacks, into groups by keys. */
#include "profile/grouping.h"

/* Numbers lists of key values. Each list is a chain of (list so far, next value) pairs. */
struct wl_tuples {
    wl_index *index;
    GArray *links; /* tuple_link, in the order of `index` */
};

typedef struct {
    uint32_t before, value;
} tuple_link;

typedef struct {
    uint32_t event_part, location_part;
} group_parts;

enum {
    EMPTY_TUPLE = 0
};

static uint32_t extend(wl_tuples *tuples, uint32_t tuple, uint32_t value)
{
    uint32_t at = wl_index_add(tuples->index, tuple, value);
    if (at == tuples->links->len)
        g_array_append_vals(tuples->links, &(tuple_link){tuple, value}, 1);
    return at + 1;
}

static wl_tuples *new_tuples(void)
{
    wl_tuples *tuples = g_new(wl_tuples, 1);
    *tuples = (wl_tuples){wl_index_new(), g_array_new(FALSE, FALSE, sizeof(tuple_link))};
    return tuples;
}

static void free_tuples(wl_tuples *tuples)
{
    wl_index_free(tuples->index);
    g_array_unref(tuples->links);
    g_free(tuples);
}

static void collect_bundles(wl_grouping *grouping, wl_event_kind kind)
{
    g_autoptr(wl_index) index = wl_index_new();
    wl_event event;
    for (guint position = 0; wl_selection_next(grouping->selection, kind, &position, &event);) {
        uint32_t part = EMPTY_TUPLE;
        for (size_t i = 0; i < grouping->keys.count; i++)
            if (grouping->keys.at[i]->of_event)
                part = extend(grouping->event_parts, part,
                              grouping->keys.at[i]->of_event(grouping->profile, &event));
        uint32_t at = wl_index_add(index, part, event.stack);
        if (at == grouping->bundles->len)
            g_array_append_vals(grouping->bundles,
                                &(wl_bundle){.event_part = part, .stack = event.stack}, 1);
        g_array_index(grouping->bundles, wl_bundle, at).weight += event.weight;
        g_array_index(grouping->bundles, wl_bundle, at).count += event.count;
        g_array_index(grouping->bundles, wl_bundle, at).wakeups += event.wakeups;
        grouping->weight += event.weight;
    }
}

wl_grouping *wl_grouping_new(const wl_profile *profile, const wl_query *query, wl_event_kind kind,
                             const wl_key_list *first, const char *keys)
{
    wl_grouping *grouping = g_new0(wl_grouping, 1);
    grouping->profile = profile;
    grouping->selection = wl_selection_new(profile, query);
    if (first)
        grouping->keys = *first;
    if (!wl_key_list_add(&grouping->keys, keys, NULL))
        g_assert_not_reached();
    grouping->bundles = g_array_new(FALSE, FALSE, sizeof(wl_bundle));
    grouping->event_parts = new_tuples();
    grouping->location_parts = new_tuples();
    grouping->part_of_location = g_new0(uint32_t, profile->locations->len);
    grouping->group_index = wl_index_new();
    grouping->groups = g_array_new(FALSE, FALSE, sizeof(group_parts));
    collect_bundles(grouping, kind);
    return grouping;
}

void wl_grouping_free(wl_grouping *grouping)
{
    g_array_unref(grouping->groups);
    wl_index_free(grouping->group_index);
    g_free(grouping->part_of_location);
    free_tuples(grouping->location_parts);
    free_tuples(grouping->event_parts);
    g_array_unref(grouping->bundles);
    wl_selection_free(grouping->selection);
    g_free(grouping);
}

static uint32_t location_part(wl_grouping *grouping, uint32_t location)
{
    uint32_t *part = &grouping->part_of_location[location];
    if (*part != EMPTY_TUPLE)
        return *part;
    for (size_t i = 0; i < grouping->keys.count; i++)
        if (grouping->keys.at[i]->of_location)
            *part = extend(grouping->location_parts, *part,
                           grouping->keys.at[i]->of_location(
                               grouping->profile, wl_location_at(grouping->profile, location)));
    return *part;
}

uint32_t wl_grouping_group(wl_grouping *grouping, const wl_bundle *bundle, uint32_t location)
{
    group_parts parts = {bundle->event_part, location_part(grouping, location)};
    uint32_t group = wl_index_add(grouping->group_index, parts.event_part, parts.location_part);
    if (group == grouping->groups->len)
        g_array_append_val(grouping->groups, parts);
    return group;
}

uint32_t wl_grouping_value(const wl_grouping *grouping, uint32_t group, size_t key)
{
    bool is_of_event = grouping->keys.at[key]->of_event != NULL;
    const group_parts *parts = &g_array_index(grouping->groups, group_parts, group);
    const GArray *links = (is_of_event ? grouping->event_parts : grouping->location_parts)->links;
    const tuple_link *last = &g_array_index(
        links, tuple_link, (is_of_event ? parts->event_part : parts->location_part) - 1);
    for (size_t later = key + 1; later < grouping->keys.count; later++)
        if ((grouping->keys.at[later]->of_event != NULL) == is_of_event)
            last = &g_array_index(links, tuple_link, last->before - 1);
    return last->value;
}

static wl_group_sum *add_to_total(wl_grouping *grouping, GArray *sums, guint bundle_index,
                                  uint32_t location)
{
    const wl_bundle *bundle = wl_bundle_at(grouping, bundle_index);
    uint32_t group = wl_grouping_group(grouping, bundle, location);
    while (sums->len <= group)
        g_array_append_vals(sums, &(wl_group_sum){.group = sums->len, .last_bundle = G_MAXUINT}, 1);
    wl_group_sum *sum = &g_array_index(sums, wl_group_sum, group);
    if (sum->last_bundle != bundle_index) /* a recursive function counts once */
        sum->total += bundle->weight;
    sum->last_bundle = bundle_index;
    return sum;
}

static int heaviest_first(const void *left, const void *right)
{
    const wl_group_sum *a = left;
    const wl_group_sum *b = right;
    if (a->self != b->self)
        return a->self < b->self ? 1 : -1;
    return (a->total < b->total) - (a->total > b->total);
}

GArray *wl_grouping_sums(wl_grouping *grouping, bool wants_totals)
{
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(wl_group_sum));
    for (guint i = 0; i < grouping->bundles->len; i++) {
        const wl_bundle *bundle = wl_bundle_at(grouping, i);
        wl_group_sum *leaf =
            add_to_total(grouping, sums, i, wl_selection_leaf(grouping->selection, bundle->stack));
        leaf->self += bundle->weight;
        leaf->count += bundle->count;
        const GArray *locations =
            wants_totals ? wl_selection_stack(grouping->selection, bundle->stack) : NULL;
        for (guint level = 1; locations && level < locations->len; level++) {
            uint32_t location = g_array_index(locations, uint32_t, level);
            if (wl_selection_has_location(grouping->selection, location))
                add_to_total(grouping, sums, i, location);
        }
    }
    g_array_sort(sums, heaviest_first);
    return sums;
}
