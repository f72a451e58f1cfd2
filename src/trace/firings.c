/* firings.c: says who is behind each timer, interrupt and waking of a task, and counts them. */
#include "trace/firings.h"

enum {
    MOST_TIMERS = 1 << 18, /* cancelled ones are never heard of again */
    SOFTIRQ_SCHEDULER = 7,
    MOST_SOURCE_BYTES = 80,
};

const wl_user_timer wl_user_timers[] = {
    {"hrtimer_wakeup", "sleep or timeout"}, /* sleeps, poll, select, epoll and futex */
    {"timerfd_tmrproc", "timerfd"},
    {"posix_timer_fn", "POSIX timer"},
    {"it_real_fn", "setitimer or alarm"},
    {"alarmtimer_fired", "alarm clock"},
    {"io_timeout_fn", "io_uring timeout"},
    {"process_timeout", "process_timeout"}, /* a sleep inside the kernel */
    {NULL, NULL},
};

void wl_firings_init(wl_firings *firings, const wl_scene *scene)
{
    *firings = (wl_firings){scene,
                            wl_index_new(),
                            wl_index_new(),
                            g_array_new(FALSE, TRUE, sizeof(wl_blame)),
                            g_array_new(FALSE, TRUE, sizeof(wl_blame)),
                            false};
}

void wl_firings_clear(wl_firings *firings)
{
    g_array_unref(firings->wakings);
    g_array_unref(firings->timers);
    wl_index_free(firings->task_index);
    wl_index_free(firings->timer_index);
}

void wl_firings_forget(wl_firings *firings)
{
    wl_index_clear(firings->timer_index);
    wl_index_clear(firings->task_index);
    g_array_set_size(firings->timers, 0);
    g_array_set_size(firings->wakings, 0);
}

static wl_blame *entry(wl_index *index, GArray *blames, uint64_t key)
{
    uint32_t at = wl_index_add(index, key, 0);
    if (at == blames->len)
        g_array_set_size(blames, at + 1);
    return &g_array_index(blames, wl_blame, at);
}

wl_blame wl_firings_take_waking(wl_firings *firings, uint64_t tid)
{
    wl_blame *waking = entry(firings->task_index, firings->wakings, tid);
    wl_blame taken = *waking;
    *waking = (wl_blame){0};
    return taken;
}

wl_blame wl_blame_for(const wl_scene *scene, const char *cause, const char *source)
{
    return (wl_blame){wl_scene_label(scene, cause), wl_scene_label(scene, source), 0, 0};
}

wl_blame wl_blame_on(const wl_scene *scene, wl_blame blame, wl_traced_task owner, uint32_t stack)
{
    if (owner.is_collector)
        blame = wl_blame_for(scene, WL_CAUSE_COLLECTOR, "wattline");
    blame.thread = owner.thread;
    blame.stack = owner.is_collector ? 0 : stack;
    return blame;
}

static void count(const wl_scene *scene, wl_blame blame, uint64_t time_ns, uint32_t cpu)
{
    if (time_ns >= scene->start_ns)
        WL_PUT(scene->out, WAKEUP,
               .wakeup = {time_ns, 0, cpu, blame.cause, blame.source, blame.thread, blame.stack,
                          .firings = 1});
}

void wl_firings_write(const wl_firings *firings, wl_firing *firing, uint32_t cpu)
{
    if (firing->is_unwritten)
        count(firings->scene, firing->blame, firing->time_ns, cpu);
    firing->is_unwritten = firing->wants_owner = false;
}

static void fire(wl_firings *firings, wl_firing *firing, const wl_trace_event *event,
                 wl_blame blame, wl_clue clue)
{
    wl_firings_write(firings, firing, event->cpu);
    /* The timer's interrupt and the delayed work's timer only lead up to what is counted. */
    bool counts = clue != WL_CLUE_TIMER_IRQ && clue != WL_CLUE_DELAYED_WORK;
    *firing = (wl_firing){blame, clue, firing->serial + 1, event->time_ns, .is_unwritten = counts};
}

static const char *user_timer_source(const char *callback)
{
    const wl_user_timer *timer = wl_user_timers;
    while (timer->callback && g_strcmp0(timer->callback, callback) != 0)
        timer++;
    return timer->source;
}

static void on_timer_start(wl_firings *firings, const wl_trace_event *event)
{
    const char *source = user_timer_source(event->texts[0]);
    if (event->is_in_interrupt || !event->tid || !source)
        return;
    if (firings->timers->len >= MOST_TIMERS)
        wl_firings_forget(firings);
    wl_blame *armed = entry(firings->timer_index, firings->timers, event->numbers[0]);
    if (!event->is_rearming || !armed->cause)
        *armed = wl_blame_on(firings->scene, wl_blame_for(firings->scene, WL_CAUSE_TIMER, source),
                             wl_scene_task(firings->scene, event->tid, NULL), event->stack);
}

static wl_clue clue_of_callback(const char *callback)
{
    if (callback && g_str_has_prefix(callback, "tick_"))
        return WL_CLUE_TICK;
    return g_strcmp0(callback, "delayed_work_timer_fn") == 0 ? WL_CLUE_DELAYED_WORK : WL_CLUE_FINAL;
}

static void on_timer(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    const char *callback = event->texts[0];
    const char *source = user_timer_source(callback);
    uint32_t at =
        source ? wl_index_find(firings->timer_index, event->numbers[0], 0) : WL_INDEX_NONE;
    fire(firings, firing, event,
         at != WL_INDEX_NONE
             ? g_array_index(firings->timers, wl_blame, at)
             : wl_blame_for(firings->scene, WL_CAUSE_TIMER, source ? source : callback),
         clue_of_callback(callback));
    firing->wants_owner = source && at == WL_INDEX_NONE;
}

static void on_irq(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    /* Arm reports its timers and IPIs as handlers like any other. */
    const char *name = event->texts[0] ? event->texts[0] : "";
    if (strstr(name, "timer"))
        fire(firings, firing, event, wl_blame_for(firings->scene, WL_CAUSE_TIMER, name),
             WL_CLUE_TIMER_IRQ);
    else if (firings->scene->options.owns_pmu && g_str_has_suffix(name, "-pmu"))
        fire(firings, firing, event,
             wl_blame_for(firings->scene, WL_CAUSE_COLLECTOR, "its cycle counter"), WL_CLUE_FINAL);
    else if (strcmp(name, "IPI") == 0)
        fire(firings, firing, event, wl_blame_for(firings->scene, WL_CAUSE_IPI, name), WL_CLUE_IPI);
    else
        fire(firings, firing, event, wl_blame_for(firings->scene, WL_CAUSE_IRQ, name),
             WL_CLUE_FINAL);
}

static void on_ipi(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    const wl_scene *scene = firings->scene;
    char vector[MOST_SOURCE_BYTES];
    g_strlcpy(vector, event->point->name, strlen(event->point->name) - strlen("_entry") + 1);
    wl_blame blame = wl_blame_for(scene, WL_CAUSE_IPI, event->texts[0] ? event->texts[0] : vector);
    /* On Arm this is the handler's event over again, with the reason. */
    if (firing->is_unwritten && firing->blame.source == wl_scene_label(scene, "IPI"))
        firing->blame = event->texts[0] ? blame : firing->blame;
    else
        fire(firings, firing, event, blame, WL_CLUE_IPI);
}

static void on_work(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    if (event->is_in_interrupt && firing->clue == WL_CLUE_DELAYED_WORK)
        fire(firings, firing, event,
             wl_blame_for(firings->scene, WL_CAUSE_WORKQUEUE, event->texts[0]), WL_CLUE_FINAL);
    else if (!event->is_in_interrupt)
        firing->queued_work = wl_scene_label(firings->scene, event->texts[0]);
}

static wl_blame blame_sender(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    const wl_scene *scene = firings->scene;
    const char *woken = event->texts[0] ? event->texts[0] : "a task";
    wl_blame blame = {wl_scene_label(scene, WL_CAUSE_WORKQUEUE), firing->queued_work, 0, 0};
    if (!firing->queued_work || !g_str_has_prefix(woken, "kworker")) {
        char source[MOST_SOURCE_BYTES];
        g_snprintf(source, sizeof source, "wakes %s", woken);
        blame = wl_blame_for(scene, WL_CAUSE_SCHEDULER, source);
    }
    firing->queued_work = 0;
    /* A task that wakes us does so only because we are watching it. */
    wl_traced_task receiver = wl_scene_task(scene, event->numbers[0], event->texts[0]);
    blame = wl_blame_on(scene, blame,
                        receiver.is_collector ? receiver : wl_scene_task(scene, event->tid, NULL),
                        event->stack);
    count(scene, blame, event->time_ns, event->cpu);
    return blame;
}

static wl_blame blame_interrupt(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    wl_traced_task woken = wl_scene_task(firings->scene, event->numbers[0], event->texts[0]);
    /* A timer that was armed before the recording has no other owner to go by. */
    if (firing->wants_owner || (woken.is_collector && firing->clue == WL_CLUE_IPI))
        firing->blame = wl_blame_on(firings->scene, firing->blame, woken, 0);
    firing->wants_owner = false;
    return firing->blame;
}

static void on_waking(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    bool is_in_wakers_context = strcmp(event->point->name, "sched_waking") == 0;
    firings->has_waking_events |= is_in_wakers_context;
    if (event->point->type == WL_TRACE_WOKEN && firings->has_waking_events)
        return;
    wl_blame blame = event->is_in_interrupt || !event->tid ? blame_interrupt(firings, firing, event)
                                                           : blame_sender(firings, firing, event);
    *entry(firings->task_index, firings->wakings, event->numbers[0]) = blame;
}

void wl_firings_take(wl_firings *firings, wl_firing *firing, const wl_trace_event *event)
{
    const wl_scene *scene = firings->scene;
    switch (event->point->type) {
    case WL_TRACE_TIMER_START:
        on_timer_start(firings, event);
        break;
    case WL_TRACE_TIMER:
    case WL_TRACE_WHEEL_TIMER:
        on_timer(firings, firing, event);
        break;
    case WL_TRACE_TIMER_IRQ:
        fire(firings, firing, event, wl_blame_for(scene, WL_CAUSE_TIMER, "local_timer"),
             WL_CLUE_TIMER_IRQ);
        break;
    case WL_TRACE_IRQ:
        on_irq(firings, firing, event);
        break;
    case WL_TRACE_IPI:
        on_ipi(firings, firing, event);
        break;
    case WL_TRACE_SOFTIRQ:
        if (event->numbers[0] == SOFTIRQ_SCHEDULER && firing->clue <= WL_CLUE_IPI)
            fire(firings, firing, event, wl_blame_for(scene, WL_CAUSE_SCHEDULER, "load balancing"),
                 WL_CLUE_IPI);
        break;
    case WL_TRACE_WORK:
        on_work(firings, firing, event);
        break;
    case WL_TRACE_WAKING:
    case WL_TRACE_WOKEN:
        on_waking(firings, firing, event);
        break;
    default:
        break;
    }
}
