/* source_own_wakeups.c: how often the target's threads wake, which is all that a user who cannot
 * trace can learn of wake-ups. */
#include "collect/source.h"
#include "platform/perf_access.h"

typedef struct {
    wl_recording *recording;
    uint32_t cause, source;
} counter;

static void on_other(void *context, guint cpu_index, const wl_perf_record *record)
{
    const counter *self = context;
    wl_recording *recording = self->recording;
    if (record->type != PERF_RECORD_SWITCH)
        return;
    wl_thread *thread = wl_tasks_thread(recording->tasks, record->pid, record->tid);
    bool is_out = record->misc & PERF_RECORD_MISC_SWITCH_OUT;
    if (!is_out && thread->is_asleep && record->time_ns >= recording->start_ns) {
        uint32_t number = wl_tasks_number(recording->tasks, thread);
        WL_PUT(recording->sink, WAKEUP,
               .wakeup = {record->time_ns, 0, wl_machine_cpu(recording->machine, cpu_index)->number,
                          self->cause, self->source, number, .firings = 1});
    }
    thread->is_asleep = is_out && !(record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
}

static void *open_counter(wl_recording *recording, G_GNUC_UNUSED GError **error)
{
    counter *self = g_new0(counter, 1);
    if (recording->has_traced_idle || recording->target->kind == WL_TARGET_SYSTEM ||
        wl_perf_try_scope(recording->machine, WL_PERF_OWN_TASKS))
        return self;
    *self = (counter){recording, wl_registry_label(recording->names, WL_CAUSE_UNKNOWN),
                      wl_registry_label(recording->names, "end of a wait")};
    wl_event_request request = {
        .attr = {.type = PERF_TYPE_SOFTWARE,
                 .config = PERF_COUNT_SW_DUMMY,
                 .exclude_kernel = 1,
                 .exclude_hv = 1,
                 .context_switch = 1},
        .name = "context switches",
        .context = self,
        .on_other = on_other,
    };
    wl_events_request(recording->events, &request);
    return self;
}

static bool is_wanted(const wl_settings *settings)
{
    return settings->sleep_data;
}

const wl_source wl_source_own_wakeups = {"own wake-ups", is_wanted, open_counter, NULL,
                                         .close = g_free};
