/* source_tracepoints.c: sleep states, frequencies, wake-ups and who ran, from the kernel's
 * tracepoints. */
#include "capture/note.h"
#include "collect/probes.h"
#include "platform/sensors/cpu_power.h"
#include "trace/tracker.h"

#define BIT(type) (1U << (type))
#define ALL_TYPES (~0U)

typedef enum {
    CPU_TRACED,
    CPU_LEAVING,
    CPU_GONE,
} cpu_presence;

typedef struct {
    wl_recording *recording;
    wl_probes *probes; /* these two are NULL if this user cannot trace */
    wl_tracker *tracker;
    /* Inside a pid namespace, the ids in tracepoints are the host's; else NULL. */
    GHashTable *local_tids;
    uint32_t own_pid;
    cpu_presence *presence; /* for each CPU */
    bool has_begun, has_lost;
} tracer;

static wl_traced_task find_task(void *context, uint32_t tid, G_GNUC_UNUSED const char *name)
{
    const tracer *self = context;
    if (self->local_tids)
        tid = GPOINTER_TO_UINT(g_hash_table_lookup(self->local_tids, GUINT_TO_POINTER(tid)));
    wl_thread *thread = tid ? wl_tasks_find(self->recording->tasks, tid) : NULL;
    if (!thread)
        return (wl_traced_task){0};
    return (wl_traced_task){wl_tasks_number(self->recording->tasks, thread),
                            self->recording->is_sampling && thread->process->is_target,
                            thread->process->pid == self->own_pid};
}

static void begin_once_known(tracer *self)
{
    if (!self->has_begun && self->recording->start_ns != UINT64_MAX) {
        wl_tracker_begin(self->tracker, self->recording->start_ns);
        self->has_begun = true;
    }
}

static void mark_leaving(tracer *self, uint64_t cpu)
{
    const wl_machine *machine = self->recording->machine;
    for (guint i = 0; i < machine->cpus->len; i++)
        if (wl_machine_cpu(machine, i)->number == cpu)
            self->presence[i] = CPU_LEAVING;
}

static void on_event(void *context, wl_trace_event *event, wl_sample *sample)
{
    tracer *self = context;
    begin_once_known(self);
    bool has_thread = sample->tid != 0 && sample->tid != UINT32_MAX;
    wl_thread *thread =
        has_thread ? wl_tasks_thread(self->recording->tasks, sample->pid, sample->tid) : NULL;
    if (thread && self->local_tids)
        g_hash_table_insert(self->local_tids, GUINT_TO_POINTER(event->tid),
                            GUINT_TO_POINTER(sample->tid));
    if (thread && !event->is_in_interrupt && sample->pid != self->own_pid &&
        sample->user_abi != PERF_SAMPLE_REGS_ABI_NONE) {
        sample->is_in_kernel = false; /* how the kernel got to the tracepoint is always the same */
        event->stack = wl_stacks_add(self->recording->stacks, thread, sample).node;
    }
    if (event->point->type == WL_TRACE_HOTPLUG && event->numbers[1] == 0)
        mark_leaving(self, event->numbers[0]);
    wl_tracker_take(self->tracker, event);
}

static void on_other(void *context, guint cpu_index, const wl_perf_record *record)
{
    tracer *self = context;
    if (record->type != PERF_RECORD_LOST)
        return;
    begin_once_known(self);
    wl_tracker_lose(self->tracker, wl_machine_cpu(self->recording->machine, cpu_index)->number);
    self->has_lost = true;
}

static void read_frequencies(const tracer *self, uint64_t now_ns)
{
    const wl_machine *machine = self->recording->machine;
    for (guint i = 0; i < machine->cpus->len && self->recording->has_traced_frequency; i++) {
        uint32_t cpu = wl_machine_cpu(machine, i)->number;
        uint32_t freq_khz =
            self->presence[i] == CPU_GONE ? 0 : wl_cpu_frequency_khz(machine->root, cpu);
        if (freq_khz)
            wl_tracker_assume_frequency(self->tracker, cpu, now_ns, freq_khz);
    }
}

static void describe_cpus(const tracer *self)
{
    const wl_machine *machine = self->recording->machine;
    for (guint i = 0; i < machine->cpus->len; i++) {
        uint32_t cpu = wl_machine_cpu(machine, i)->number;
        g_autoptr(GArray) states = wl_idle_states(machine->root, cpu);
        for (guint index = 0; index < states->len; index++) {
            const wl_idle_state *state = &g_array_index(states, wl_idle_state, index);
            wl_tracker_describe_state(self->tracker, cpu, index, state->name,
                                      state->target_residency_ns);
        }
        /* Opening an event on a CPU interrupts it, so one that sleeps will be seen to go back. */
        if (wl_probes_have(self->probes, WL_TRACE_IDLE))
            wl_tracker_assume_active(self->tracker, cpu);
    }
    read_frequencies(self, 0);
}

static unsigned wanted_types(const wl_recording *recording)
{
    const wl_settings *settings = recording->settings;
    const wl_machine *machine = recording->machine;
    unsigned types =
        settings->sleep_data ? ALL_TYPES & ~(BIT(WL_TRACE_FREQUENCY) | BIT(WL_TRACE_WOKEN)) : 0;
    if (settings->frequency_data &&
        wl_cpufreq_emits_events(machine->root, wl_machine_cpu(machine, 0)->number))
        types |= BIT(WL_TRACE_FREQUENCY) | BIT(WL_TRACE_IDLE);
    if (settings->meters)
        types |= BIT(WL_TRACE_SWITCH); /* to share the energy out */
    return types ? types | BIT(WL_TRACE_HOTPLUG) : 0;
}

static void start_tracing(tracer *self, unsigned types)
{
    wl_recording *recording = self->recording;
    self->probes = wl_probes_new(recording, types, (wl_probe_listener){on_event, on_other, self});
    recording->has_traced_idle =
        recording->settings->sleep_data && wl_probes_have(self->probes, WL_TRACE_IDLE);
    recording->has_traced_frequency = wl_probes_have(self->probes, WL_TRACE_FREQUENCY);
    self->tracker =
        wl_tracker_new(&(wl_tracker_options){.sink = recording->sink,
                                             .names = recording->names,
                                             .find_task = find_task,
                                             .context = self,
                                             .writes_sleep = recording->has_traced_idle,
                                             .writes_frequency = recording->has_traced_frequency,
                                             .owns_pmu = recording->is_sampling_cycles,
                                             .keeps_timeline = recording->settings->timeline});
    self->local_tids = wl_procfs_has_own_pid_namespace() ? g_hash_table_new(NULL, NULL) : NULL;
    self->own_pid = (uint32_t)getpid();
    self->presence = g_new0(cpu_presence, recording->machine->cpus->len);
    describe_cpus(self);
}

static void *open_tracer(wl_recording *recording, G_GNUC_UNUSED GError **error)
{
    tracer *self = g_new0(tracer, 1);
    self->recording = recording;
    unsigned types = wanted_types(recording);
    g_autoptr(GError) refusal = NULL;
    if (types && wl_can_trace(recording->machine, &refusal))
        start_tracing(self, types);
    if (refusal)
        wl_put_note(
            recording->sink, WL_NOTE_WARNING, "tracing-denied",
            "This result has only what counters and your own processes show. It lacks the "
            "cause and the source line of each wake-up, exact sleep and frequency times, and "
            "other processes' share, because %s.",
            refusal->message);
    return self;
}

/* Returns whether a CPU has come back. */
static bool follow_hotplug(const tracer *self, bool is_last)
{
    const wl_recording *recording = self->recording;
    bool has_returned = false;
    for (guint i = 0; i < recording->machine->cpus->len; i++) {
        uint32_t cpu = wl_machine_cpu(recording->machine, i)->number;
        if (self->presence[i] == CPU_LEAVING) {
            wl_tracker_remove_cpu(self->tracker, cpu);
            self->presence[i] = CPU_GONE;
            wl_put_note(recording->sink, WL_NOTE_WARNING, "cpu-offline",
                        "CPU %u went offline during the recording. Its state is unknown from then "
                        "until the first poll after its return.",
                        cpu);
        }
        if (self->presence[i] == CPU_GONE && !is_last && wl_events_reopen(recording->events, i)) {
            self->presence[i] = CPU_TRACED;
            has_returned = true;
        }
    }
    return has_returned;
}

static void tick(void *state, uint64_t now_ns, bool is_last)
{
    tracer *self = state;
    if (!self->tracker)
        return;
    begin_once_known(self);
    if (follow_hotplug(self, is_last) || self->has_lost)
        read_frequencies(self, now_ns);
    self->has_lost = false;
    wl_tracker_flush(self->tracker, now_ns, is_last);
    wl_probes_write_counts(self->probes);
}

static void close_tracer(void *state)
{
    tracer *self = state;
    g_clear_pointer(&self->tracker, wl_tracker_free);
    g_clear_pointer(&self->probes, wl_probes_free);
    g_clear_pointer(&self->local_tids, g_hash_table_unref);
    g_free(self->presence);
    g_free(self);
}

const wl_source wl_source_tracepoints = {"tracepoints", wl_settings_watch_power, open_tracer, tick,
                                         .close = close_tracer};
