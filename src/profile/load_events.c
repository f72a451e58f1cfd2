/* load_events.c: takes the records of things that happened. */
#include "profile/loader.h"

static bool set_owner(const wl_profile *profile, wl_event *event, uint64_t thread, uint64_t stack)
{
    event->thread = (uint32_t)thread;
    event->stack = (uint32_t)stack;
    return thread < profile->threads->len && stack < profile->stacks->len;
}

static void add_cpu_event(wl_profile *profile, const wl_event *event)
{
    GArray *events = profile->events[WL_EVENTS_CPU];
    wl_profile_loader *loader = profile->loader;
    if (!loader->digest) {
        g_array_append_vals(events, event, 1);
        return;
    }
    const wl_stack_node *node = wl_stack_at(profile, event->stack);
    uint32_t at = wl_index_add(loader->digest, (uint64_t)node->frame << 32 | node->root_module,
                               wl_thread_at(profile, event->thread)->process);
    if (at == events->len) {
        g_array_append_vals(events, event, 1);
        return;
    }
    g_array_index(events, wl_event, at).weight += event->weight;
    g_array_index(events, wl_event, at).count += event->count;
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
