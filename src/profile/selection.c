/* selection.c: applies a query's filters and time range to a profile. */
#include "profile/selection.h"

#include "profile/own_code.h"

struct wl_selection {
    const wl_profile *profile;
    const wl_query *query;
    wl_index *tested; /* (value, filter) */
    GArray *verdicts; /* bool, in the order of `tested` */
    GArray *locations;
    wl_event_kind kind;
    wl_index *own_index;   /* of stacks */
    GArray *own_locations; /* uint32_t, in its order */
};

wl_selection *wl_selection_new(const wl_profile *profile, const wl_query *query)
{
    wl_selection *selection = g_new0(wl_selection, 1);
    selection->profile = profile;
    selection->query = query;
    selection->tested = wl_index_new();
    selection->verdicts = g_array_new(FALSE, FALSE, sizeof(bool));
    selection->locations = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    selection->own_index = wl_index_new();
    selection->own_locations = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return selection;
}

void wl_selection_free(wl_selection *selection)
{
    g_array_unref(selection->own_locations);
    wl_index_free(selection->own_index);
    g_array_unref(selection->locations);
    g_array_unref(selection->verdicts);
    wl_index_free(selection->tested);
    g_free(selection);
}

static uint32_t first_shown(const wl_selection *selection, const wl_frame *frame)
{
    return frame->first_location +
           (selection->query->hides_inlined ? frame->location_count - 1 : 0);
}

static uint32_t own_location(wl_selection *selection, uint32_t stack)
{
    uint32_t at = wl_index_add(selection->own_index, stack, 0);
    if (at == selection->own_locations->len) {
        uint32_t own = wl_own_location(selection->profile, wl_selection_stack(selection, stack));
        g_array_append_val(selection->own_locations, own);
    }
    return g_array_index(selection->own_locations, uint32_t, at);
}

uint32_t wl_selection_leaf(wl_selection *selection, uint32_t stack)
{
    if (selection->kind == WL_EVENTS_WAKEUP)
        return own_location(selection, stack);
    const wl_profile *profile = selection->profile;
    return first_shown(selection, wl_frame_at(profile, wl_stack_at(profile, stack)->frame));
}

const GArray *wl_selection_stack(wl_selection *selection, uint32_t stack)
{
    GArray *locations = selection->locations;
    guint count = 0;
    do {
        const wl_stack_node *node = wl_stack_at(selection->profile, stack);
        const wl_frame *frame = wl_frame_at(selection->profile, node->frame);
        if (count + frame->location_count > locations->len)
            g_array_set_size(locations, 2 * (count + frame->location_count));
        for (uint32_t at = first_shown(selection, frame);
             at < frame->first_location + frame->location_count; at++)
            g_array_index(locations, uint32_t, count++) = at;
        stack = node->parent;
    } while (stack);
    return g_array_set_size(locations, count);
}

static const wl_filter *filter_at(const wl_selection *selection, guint index)
{
    return &g_array_index(selection->query->filters, wl_filter, index);
}

/* A C++ name such as f(char*) must not be read as a pattern, which f(char const*) would match. */
static bool is_literal(const wl_profile *profile, const wl_filter *filter)
{
    return filter->key->kind == WL_KEY_SYMBOL && strchr(filter->pattern, '*') &&
           strpbrk(filter->pattern, "(<") && wl_profile_has_text(profile, filter->pattern);
}

static bool value_matches(wl_selection *selection, guint index, uint32_t value)
{
    uint32_t at = wl_index_add(selection->tested, value, index);
    if (at == selection->verdicts->len) {
        const wl_filter *filter = filter_at(selection, index);
        const wl_profile *profile = selection->profile;
        bool verdict = is_literal(profile, filter)
                           ? g_strcmp0(wl_profile_text(profile, value), filter->pattern) == 0
                           : wl_key_matches(profile, filter->key, value, filter->pattern);
        g_array_append_val(selection->verdicts, verdict);
    }
    return g_array_index(selection->verdicts, bool, at);
}

static bool location_matches(wl_selection *selection, guint index, uint32_t location)
{
    const wl_profile *profile = selection->profile;
    return value_matches(
        selection, index,
        filter_at(selection, index)->key->of_location(profile, wl_location_at(profile, location)));
}

static bool filter_matches(wl_selection *selection, guint index, const wl_event *event,
                           uint32_t location)
{
    const wl_filter *filter = filter_at(selection, index);
    if (filter->key->of_event)
        return value_matches(selection, index, filter->key->of_event(selection->profile, event));
    if (!filter->is_anywhere_in_stack)
        return location_matches(selection, index, location);
    const GArray *locations = wl_selection_stack(selection, event->stack);
    for (guint i = 0; i < locations->len; i++)
        if (location_matches(selection, index, g_array_index(locations, uint32_t, i)))
            return true;
    return false;
}

static bool any_alternative_matches(wl_selection *selection, const wl_filter *filter,
                                    const wl_event *event, uint32_t location)
{
    for (guint i = 0; i < selection->query->filters->len; i++) {
        const wl_filter *other = filter_at(selection, i);
        if (other->key == filter->key && !other->is_negated &&
            other->is_anywhere_in_stack == filter->is_anywhere_in_stack &&
            filter_matches(selection, i, event, location))
            return true;
    }
    return false;
}

static bool allows(wl_selection *selection, guint index, const wl_event *event, uint32_t location)
{
    const wl_filter *filter = filter_at(selection, index);
    return filter->is_negated ? !filter_matches(selection, index, event, location)
                              : any_alternative_matches(selection, filter, event, location);
}

/* Without an event, only the filters on a single location apply. */
static bool passes(wl_selection *selection, const wl_event *event, uint32_t location)
{
    for (guint i = 0; i < selection->query->filters->len; i++) {
        const wl_filter *filter = filter_at(selection, i);
        if (!event && (filter->key->of_event || filter->is_anywhere_in_stack))
            continue;
        if (!allows(selection, i, event, location))
            return false;
    }
    return true;
}

bool wl_selection_has_location(wl_selection *selection, uint32_t location)
{
    return passes(selection, NULL, location);
}

bool wl_selection_has_cpu(wl_selection *selection, uint32_t cpu)
{
    const wl_event span = {.cpu = cpu};
    for (guint i = 0; i < selection->query->filters->len; i++)
        if (strcmp(filter_at(selection, i)->key->name, "cpu") == 0 &&
            !allows(selection, i, &span, 0))
            return false;
    return true;
}

bool wl_selection_next(wl_selection *selection, wl_event_kind kind, guint *position,
                       wl_event *event)
{
    const GArray *events = selection->profile->events[kind];
    selection->kind = kind;
    while (*position < events->len) {
        *event = g_array_index(events, wl_event, (*position)++);
        if (!wl_query_clip(selection->query, event))
            continue;
        if (selection->query->filters->len == 0)
            return true;
        if (kind == WL_EVENTS_SPAN
                ? event->cpu == WL_NO_VALUE || wl_selection_has_cpu(selection, event->cpu)
                : passes(selection, event, wl_selection_leaf(selection, event->stack)))
            return true;
    }
    return false;
}
