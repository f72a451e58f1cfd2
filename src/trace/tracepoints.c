/* tracepoints.c: the table of tracepoints. */
#include "trace/tracepoints.h"

const wl_tracepoint wl_tracepoints[] = {
    {"power", "cpu_idle", WL_TRACE_IDLE, {"state", "cpu_id"}, {0}},
    {"power", "cpu_frequency", WL_TRACE_FREQUENCY, {"state", "cpu_id"}, {0}},
    {"sched",
     "sched_switch",
     WL_TRACE_SWITCH,
     {"prev_pid", "next_pid"},
     {"prev_comm", "next_comm"}},
    {"sched", "sched_waking", WL_TRACE_WAKING, {"pid"}, {"comm"}},
    {"sched", "sched_wakeup_new", WL_TRACE_WAKING, {"pid"}, {"comm"}},
    {"sched", "sched_wakeup", WL_TRACE_WOKEN, {"pid"}, {"comm"}},
    {"sched", "sched_wake_idle_without_ipi", WL_TRACE_FLAGGED, {"cpu"}, {0}},
    {"timer", "hrtimer_start", WL_TRACE_TIMER_START, {"hrtimer"}, {"function"}},
    {"timer", "timer_start", WL_TRACE_TIMER_START, {"timer"}, {"function"}},
    {"timer", "hrtimer_expire_entry", WL_TRACE_TIMER, {"hrtimer"}, {"function"}},
    {"timer", "timer_expire_entry", WL_TRACE_WHEEL_TIMER, {"timer"}, {"function"}},
    {"workqueue", "workqueue_queue_work", WL_TRACE_WORK, {0}, {"function"}},
    {"irq", "irq_handler_entry", WL_TRACE_IRQ, {"irq"}, {"name"}},
    {"irq", "softirq_entry", WL_TRACE_SOFTIRQ, {"vec"}, {0}},
    {"cpuhp", "cpuhp_enter", WL_TRACE_HOTPLUG, {"cpu", "target"}, {0}},
    /* x86 does not report these as interrupt handlers. */
    {"irq_vectors", "local_timer_entry", WL_TRACE_TIMER_IRQ, {0}, {0}},
    {"irq_vectors", "reschedule_entry", WL_TRACE_IPI, {0}, {0}},
    {"irq_vectors", "call_function_entry", WL_TRACE_IPI, {0}, {0}},
    {"irq_vectors", "call_function_single_entry", WL_TRACE_IPI, {0}, {0}},
    {"irq_vectors", "irq_work_entry", WL_TRACE_IPI, {0}, {0}},
    {"irq_vectors", "x86_platform_ipi_entry", WL_TRACE_IPI, {0}, {0}},
    {"ipi", "ipi_entry", WL_TRACE_IPI, {0}, {"reason"}},
};
const size_t wl_tracepoint_count = G_N_ELEMENTS(wl_tracepoints);

const wl_tracepoint *wl_find_tracepoint(const char *name)
{
    for (size_t i = 0; i < wl_tracepoint_count; i++)
        if (strcmp(wl_tracepoints[i].name, name) == 0)
            return &wl_tracepoints[i];
    return NULL;
}
