/* tracker.c: hands each trace event to the parts that follow its CPU. */
#include "trace/residency.h"
#include "trace/tally.h"
#include "trace/waker.h"

/* The start of a sleep saves little: the deepest state pays off only after its target residency,
 * and package-wide states, of which the kernel's table says nothing, after some milliseconds. */
#define LEAST_SHALLOW_SLEEP_NS UINT64_C(2000000)

typedef struct {
    wl_residency residency;
    wl_firing firing;
    wl_waker waker;
    uint64_t last_event_ns;
    bool is_only_assumed_active;
} cpu_state;

struct wl_tracker {
    wl_scene scene;
    wl_tally *tally; /* NULL when the timeline is kept */
    wl_firings firings;
    GPtrArray *cpus; /* cpu_state by number, or NULL */
    uint64_t flushed_ns;
    bool has_switches;
};

static void free_cpu(void *pointer)
{
    cpu_state *cpu = pointer;
    if (cpu)
        wl_residency_clear(&cpu->residency);
    g_free(cpu);
}

wl_tracker *wl_tracker_new(const wl_tracker_options *options)
{
    wl_tracker *tracker = g_new0(wl_tracker, 1);
    tracker->tally = options->keeps_timeline ? NULL : wl_tally_new(options->sink);
    tracker->scene = (wl_scene){
        *options, tracker->tally ? wl_tally_sink(tracker->tally) : options->sink, UINT64_MAX};
    wl_firings_init(&tracker->firings, &tracker->scene);
    tracker->cpus = g_ptr_array_new_with_free_func(free_cpu);
    return tracker;
}

void wl_tracker_free(wl_tracker *tracker)
{
    g_ptr_array_unref(tracker->cpus);
    wl_firings_clear(&tracker->firings);
    g_clear_pointer(&tracker->tally, wl_tally_free);
    g_free(tracker);
}

static cpu_state *cpu_at(wl_tracker *tracker, uint64_t number)
{
    if (number >= WL_TRACKER_MAX_CPUS)
        return NULL;
    if (number >= tracker->cpus->len)
        g_ptr_array_set_size(tracker->cpus, (int)number + 1);
    if (!tracker->cpus->pdata[number]) {
        cpu_state *cpu = tracker->cpus->pdata[number] = g_new0(cpu_state, 1);
        wl_residency_init(&cpu->residency, &tracker->scene, (uint32_t)number);
        cpu->waker = (wl_waker){.scene = &tracker->scene,
                                .cpu = (uint32_t)number,
                                .shallow_sleep_ns = LEAST_SHALLOW_SLEEP_NS};
    }
    return tracker->cpus->pdata[number];
}

void wl_tracker_add_cpu(wl_tracker *tracker, uint32_t cpu)
{
    cpu_at(tracker, cpu);
}

void wl_tracker_describe_state(wl_tracker *tracker, uint32_t cpu, uint32_t index, const char *name,
                               uint64_t target_residency_ns)
{
    cpu_state *state = cpu_at(tracker, cpu);
    wl_residency_name_state(&state->residency, index, name);
    state->waker.shallow_sleep_ns = MAX(state->waker.shallow_sleep_ns, target_residency_ns);
}

void wl_tracker_assume_active(wl_tracker *tracker, uint32_t cpu)
{
    cpu_at(tracker, cpu)->residency.idle.value = WL_IDLE_EXIT;
    cpu_at(tracker, cpu)->is_only_assumed_active = true;
}

void wl_tracker_assume_frequency(wl_tracker *tracker, uint32_t cpu, uint64_t now_ns,
                                 uint32_t freq_khz)
{
    wl_residency_set_frequency(&cpu_at(tracker, cpu)->residency, now_ns, freq_khz);
}

void wl_tracker_begin(wl_tracker *tracker, uint64_t start_ns)
{
    tracker->scene.start_ns = tracker->flushed_ns = start_ns;
    for (guint i = 0; i < tracker->cpus->len; i++)
        if (tracker->cpus->pdata[i])
            wl_residency_list_states(&cpu_at(tracker, i)->residency);
}

/* An interrupt's doings cannot reach past a switch of task or a sleep. */
static void end_interrupt(wl_tracker *tracker, cpu_state *cpu)
{
    wl_firings_write(&tracker->firings, &cpu->firing, cpu->residency.cpu);
    cpu->firing = (wl_firing){.serial = cpu->firing.serial};
}

static void on_idle(wl_tracker *tracker, cpu_state *cpu, uint64_t now_ns, uint32_t state)
{
    wl_residency *residency = &cpu->residency;
    if (state == WL_IDLE_EXIT && cpu->is_only_assumed_active)
        residency->idle.value = WL_NOT_KNOWN;
    cpu->is_only_assumed_active = false;
    bool was_active = residency->idle.value == WL_IDLE_EXIT;
    wl_residency_set_idle(residency, now_ns, state);
    if (!tracker->scene.options.writes_sleep)
        return;
    if (state != WL_IDLE_EXIT) {
        wl_waker_sleep(&cpu->waker, now_ns, wl_residency_is_polling(residency));
        end_interrupt(tracker, cpu);
    } else if (!was_active) {
        wl_waker_wake(&cpu->waker, now_ns);
    }
}

static void on_switch(wl_tracker *tracker, cpu_state *cpu, const wl_trace_event *event)
{
    wl_residency *residency = &cpu->residency;
    uint64_t previous = event->numbers[0];
    uint64_t next = event->numbers[1];
    tracker->has_switches = true;
    /* A filtered trace has gaps, in which other tasks ran. */
    if (residency->tid.value != previous)
        residency->tid.value = WL_NOT_KNOWN;
    wl_residency_set_task(residency, event->time_ns, next, event->texts[1]);
    wl_blame waking = wl_firings_take_waking(&tracker->firings, next);
    if (previous == 0)
        wl_waker_run(&cpu->waker, waking, residency->task,
                     tracker->firings.has_waking_events && cpu->waker.seen_serial);
    else if (next != 0)
        wl_waker_pass_on(&cpu->waker, event->time_ns);
    end_interrupt(tracker, cpu);
}

void wl_tracker_take(wl_tracker *tracker, const wl_trace_event *event)
{
    wl_trace_type type = event->point->type;
    bool names_its_cpu = type == WL_TRACE_IDLE || type == WL_TRACE_FREQUENCY;
    cpu_state *logger = cpu_at(tracker, event->cpu);
    cpu_state *cpu = names_its_cpu ? cpu_at(tracker, event->numbers[1]) : logger;
    if (!cpu || !logger)
        return;
    logger->last_event_ns = event->time_ns;
    /* Any event tells which task a CPU runs, but only switches tell when that ends. */
    if (tracker->has_switches && logger->residency.tid.value == WL_NOT_KNOWN)
        wl_residency_set_task(&logger->residency, event->time_ns, event->tid, NULL);

    if (type == WL_TRACE_IDLE) {
        on_idle(tracker, cpu, event->time_ns, (uint32_t)event->numbers[0]);
    } else if (type == WL_TRACE_FREQUENCY) {
        wl_residency_set_frequency(&cpu->residency, event->time_ns, (uint32_t)event->numbers[0]);
    } else if (type == WL_TRACE_SWITCH) {
        on_switch(tracker, cpu, event);
    } else if (type == WL_TRACE_FLAGGED) {
        if (event->numbers[0] < tracker->cpus->len)
            wl_waker_flag(&cpu_at(tracker, event->numbers[0])->waker);
    } else if (tracker->scene.options.writes_sleep) {
        wl_firings_take(&tracker->firings, &cpu->firing, event);
        wl_waker_consider(&cpu->waker, &cpu->firing, type);
    }
}

void wl_tracker_remove_cpu(wl_tracker *tracker, uint32_t cpu)
{
    cpu_state *state = cpu_at(tracker, cpu);
    uint64_t known_ns = state->last_event_ns;
    wl_residency_set_idle(&state->residency, known_ns, WL_NOT_KNOWN);
    wl_residency_set_frequency(&state->residency, known_ns, WL_NOT_KNOWN);
    wl_residency_set_task(&state->residency, known_ns, WL_NOT_KNOWN, NULL);
    wl_waker_flush(&state->waker, known_ns, true);
    state->waker.has_wakeup = state->waker.is_seeking = false;
    end_interrupt(tracker, state);
}

void wl_tracker_lose(wl_tracker *tracker, uint32_t cpu)
{
    const cpu_state *state = cpu_at(tracker, cpu);
    if (!state)
        return;
    wl_tracker_remove_cpu(tracker, cpu);
    wl_firings_forget(&tracker->firings);
    /* Any CPU may log a change of another's frequency. */
    for (guint i = 0; i < tracker->cpus->len; i++)
        if (tracker->cpus->pdata[i])
            wl_residency_set_frequency(&cpu_at(tracker, i)->residency, state->last_event_ns,
                                       WL_NOT_KNOWN);
}

void wl_tracker_flush(wl_tracker *tracker, uint64_t now_ns, bool is_last)
{
    uint64_t shallow_sleep_ns = 0;
    for (guint i = 0; i < tracker->cpus->len; i++) {
        cpu_state *cpu = tracker->cpus->pdata[i];
        if (!cpu)
            continue;
        wl_residency_flush(&cpu->residency, now_ns);
        wl_waker_flush(&cpu->waker, now_ns, is_last);
        if (is_last || !cpu->firing.wants_owner)
            wl_firings_write(&tracker->firings, &cpu->firing, i);
        if (cpu->residency.idle.value != WL_NOT_KNOWN)
            shallow_sleep_ns = MAX(shallow_sleep_ns, cpu->waker.shallow_sleep_ns);
    }
    if (tracker->tally)
        wl_tally_flush(tracker->tally, tracker->flushed_ns, now_ns);
    tracker->flushed_ns = now_ns;
    if (tracker->scene.options.writes_sleep && shallow_sleep_ns)
        WL_PUT(tracker->scene.options.sink, STAT,
               .stat = {WL_STAT_SHALLOW_SLEEP_NS, shallow_sleep_ns});
}
