/* load_events.c: takes the records of things that happened. */
#include "profile/loader.h"

static bool set_owner(const wl_profile *profile, wl_event *event, uint64_t thread, uint64_t stack)
{
    event->thread = (uint32_t)thread;
    event->stack = (uint32_t)stack;
    return thread < profile->threads->len && stack < profile->stacks->len;
}

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Sums stay unknown once a part of them is. */
static void merge(wl_event *sum, const wl_event *event)
{
    bool is_unknown = sum->weight == WL_UNKNOWN || event->weight == WL_UNKNOWN;
    sum->weight = is_unknown ? WL_UNKNOWN : sum->weight + event->weight;
    sum->count = wl_loader_value((uint64_t)sum->count + event->count);
    sum->wakeups += event->wakeups;
    sum->duration_ns += event->duration_ns;
}

/* In a digest, events with the same two identities become one. */
static void add_event(wl_profile *profile, wl_event_kind kind, const wl_event *event,
                      uint64_t first, uint64_t second)
{
    GArray *events = profile->events[kind];
    wl_profile_loader *loader = profile->loader;
    uint32_t at = profile->is_digest ? wl_index_add(loader->digests[kind], first,
                                                    wl_index_add(loader->digest_parts, second, 0))
                                     : events->len;
    if (at == events->len)
        g_array_append_vals(events, event, 1);
    else
        merge(&g_array_index(events, wl_event, at), event);
}

static void add_cpu_event(wl_profile *profile, const wl_event *event)
{
    const wl_stack_node *node = wl_stack_at(profile, event->stack);
    uint32_t process = wl_thread_at(profile, event->thread)->process;
    add_event(profile,
              wl_process_at(profile, process)->is_bystander ? WL_EVENTS_OTHER_CPU : WL_EVENTS_CPU,
              event, pair(node->frame, node->root_module), process);
}

bool wl_load_sample(wl_profile *profile, const wl_record *record)
{
    const wl_sample_record *sample = &record->sample;
    wl_event event = {.start_ns = sample->time_ns,
                      .weight = sample->cpu_ns,
                      .count = 1,
                      .cpu = wl_loader_value(sample->cpu)};
    if (!set_owner(profile, &event, sample->thread, sample->stack) ||
        !wl_loader_text(profile->loader->labels, sample->event, &event.label))
        return false;
    add_cpu_event(profile, &event);
    return true;
}

bool wl_load_cpu_time(wl_profile *profile, const wl_record *record)
{
    const wl_cpu_time_record *time = &record->cpu_time;
    wl_event event = {.start_ns = time->time_ns,
                      .duration_ns = time->duration_ns,
                      .weight = time->cpu_ns,
                      .cpu = wl_loader_value(time->cpu),
                      .label = WL_NO_VALUE};
    if (!set_owner(profile, &event, time->thread, time->stack))
        return false;
    add_cpu_event(profile, &event);
    return true;
}

bool wl_load_track(wl_profile *profile, const wl_record *record)
{
    const wl_track_record *stored = &record->track;
    wl_track track = {(wl_track_kind)wl_loader_value(stored->kind), wl_loader_value(stored->cpu),
                      wl_profile_intern(profile, stored->name),
                      wl_profile_intern(profile, stored->origin),
                      wl_profile_intern(profile, stored->role)};
    g_array_append_val(profile->tracks, track);
    return true;
}

bool wl_load_span(wl_profile *profile, const wl_record *record)
{
    const wl_span_record *span = &record->span;
    wl_event event = {.start_ns = span->time_ns,
                      .duration_ns = span->duration_ns,
                      .weight = span->amount,
                      .count = wl_loader_value(span->entries),
                      .detail = wl_loader_value(span->number),
                      .track = (uint32_t)span->track};
    if (span->track - 1 >= profile->tracks->len - 1 ||
        !wl_loader_text(profile->loader->labels, span->state, &event.label))
        return false;
    event.cpu = wl_track_at(profile, event.track)->cpu;
    add_event(profile, WL_EVENTS_SPAN, &event, pair(event.track, event.label), event.detail);
    return true;
}

bool wl_load_wakeup(wl_profile *profile, const wl_record *record)
{
    const wl_wakeup_record *wakeup = &record->wakeup;
    wl_event event = {.start_ns = wakeup->time_ns,
                      .duration_ns = wakeup->duration_ns,
                      .weight = wakeup->cost_ns,
                      .count = (uint32_t)wakeup->firings,
                      .cpu = wl_loader_value(wakeup->cpu),
                      .wakeups = (uint32_t)wakeup->wakeups};
    if (!set_owner(profile, &event, wakeup->thread, wakeup->stack) ||
        !wl_loader_text(profile->loader->labels, wakeup->cause, &event.label) ||
        !wl_loader_text(profile->loader->labels, wakeup->source, &event.detail))
        return false;
    add_event(profile, WL_EVENTS_WAKEUP, &event, pair(event.thread, event.stack),
              pair(event.label, event.detail));
    return true;
}
