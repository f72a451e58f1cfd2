/* waker.c: gives each of one CPU's exits from idle a cause and a cost. */
#include "trace/waker.h"

static void charge(wl_waker *waker, uint64_t now_ns)
{
    uint64_t until_ns = MIN(now_ns, waker->charge_end_ns);
    if (until_ns > waker->charged_ns)
        waker->cost_ns += until_ns - waker->charged_ns;
    waker->charged_ns = now_ns;
}

static void conclude(wl_waker *waker, wl_blame blame)
{
    waker->blame = blame;
    waker->is_seeking = false;
}

static bool is_undecided(const wl_waker *waker)
{
    return waker->has_wakeup && !waker->blame.cause;
}

/* Interrupts come and go while a CPU polls, and one that follows a flag finds it awake already. */
static bool was_interrupt_the_cause(const wl_waker *waker)
{
    return waker->clue > WL_CLUE_IPI && !waker->was_polling && !waker->was_flagged;
}

static void conclude_without_task(wl_waker *waker)
{
    const wl_scene *scene = waker->scene;
    if (was_interrupt_the_cause(waker) || (waker->clue == WL_CLUE_IPI && !waker->was_polling))
        conclude(waker, waker->suspect);
    else if (waker->was_flagged)
        conclude(waker, wl_blame_for(scene, WL_CAUSE_SCHEDULER, "call from another CPU"));
    else if (waker->was_polling)
        conclude(waker, wl_blame_for(scene, WL_CAUSE_SCHEDULER, "end of idle polling"));
    else
        conclude(waker, wl_blame_for(scene, WL_CAUSE_UNKNOWN, NULL));
}

void wl_waker_flush(wl_waker *waker, uint64_t now_ns, bool is_final)
{
    if (is_undecided(waker) && is_final)
        conclude_without_task(waker);
    if (!waker->has_wakeup || is_undecided(waker))
        return;
    charge(waker, now_ns);
    const wl_blame *blame = &waker->blame;
    if (waker->time_ns >= waker->scene->start_ns && (waker->cost_ns || !waker->is_counted))
        WL_PUT(waker->scene->out, WAKEUP,
               .wakeup = {waker->is_counted ? MIN(now_ns, waker->charge_end_ns) : waker->time_ns, 0,
                          waker->cpu, blame->cause, blame->source, blame->thread, blame->stack,
                          .wakeups = !waker->is_counted, .cost_ns = waker->cost_ns});
    waker->is_counted = true;
    waker->cost_ns = 0;
}

static void start_seeking(wl_waker *waker)
{
    waker->is_seeking = true;
    waker->was_flagged = false;
    waker->interrupts = 0;
    waker->clue = WL_CLUE_NONE;
}

void wl_waker_sleep(wl_waker *waker, uint64_t now_ns, bool is_polling)
{
    if (is_undecided(waker))
        conclude_without_task(waker);
    charge(waker, now_ns);
    waker->charge_end_ns = now_ns + waker->shallow_sleep_ns;
    waker->was_polling = is_polling;
    start_seeking(waker);
}

void wl_waker_wake(wl_waker *waker, uint64_t now_ns)
{
    wl_waker_flush(waker, now_ns, true);
    if (!waker->is_seeking)
        start_seeking(waker); /* its entry into idle was not seen */
    waker->has_wakeup = true;
    waker->is_counted = false;
    waker->blame = (wl_blame){0};
    waker->time_ns = waker->charged_ns = now_ns;
    waker->charge_end_ns = UINT64_MAX;
    waker->cost_ns = 0;
}

void wl_waker_flag(wl_waker *waker)
{
    waker->was_flagged |= waker->clue == WL_CLUE_NONE || waker->was_polling;
}

void wl_waker_consider(wl_waker *waker, const wl_firing *firing, wl_trace_type type)
{
    bool is_new = firing->serial != waker->seen_serial;
    waker->seen_serial = firing->serial;
    if (!waker->is_seeking)
        return;
    if (!is_new) {
        if (waker->clue != WL_CLUE_NONE && firing->serial == waker->suspect_serial)
            waker->suspect = firing->blame; /* it has found its owner */
        return;
    }
    bool is_interrupt = type == WL_TRACE_IRQ || type == WL_TRACE_TIMER_IRQ || type == WL_TRACE_IPI;
    waker->interrupts += is_interrupt;
    /* Only what the first interrupt led to can explain it better. */
    bool says_more =
        waker->interrupts <= 1 &&
        (firing->clue > waker->clue || (type == WL_TRACE_SOFTIRQ && waker->clue == WL_CLUE_IPI));
    if (waker->clue == WL_CLUE_NONE || says_more) {
        waker->clue = firing->clue;
        waker->suspect = firing->blame;
        waker->suspect_serial = firing->serial;
    }
}

void wl_waker_run(wl_waker *waker, wl_blame waking, wl_traced_task task, bool are_wakings_traced)
{
    if (!is_undecided(waker))
        return;
    if (was_interrupt_the_cause(waker)) {
        conclude(waker, waker->suspect);
    } else if (waking.cause) {
        conclude(waker, waking);
    } else {
        /* A task that nothing woke was moved here from a busy CPU. */
        wl_blame blame = are_wakings_traced
                             ? wl_blame_for(waker->scene, WL_CAUSE_SCHEDULER, "load balancing")
                             : wl_blame_for(waker->scene, WL_CAUSE_UNKNOWN, NULL);
        conclude(waker, wl_blame_on(waker->scene, blame, task, 0));
    }
}

void wl_waker_pass_on(wl_waker *waker, uint64_t now_ns)
{
    charge(waker, now_ns);
    waker->charge_end_ns = MIN(waker->charge_end_ns, now_ns);
}
