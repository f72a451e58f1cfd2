/* source_samples.c: samples where the CPU time goes. */
#include "base/error.h"
#include "capture/note.h"
#include "collect/cpu_ledger.h"
#include "platform/clock.h"
#include "platform/perf_access.h"
#include "platform/sysfs.h"

typedef struct {
    wl_recording *recording;
    wl_cpu_ledger *ledger;
    bool uses_cycles;
    uint64_t period_ns;
    uint32_t label;
} sampler;

static void on_sample(void *context, wl_sample *sample)
{
    sampler *self = context;
    wl_recording *recording = self->recording;
    if (sample->pid == 0)
        return; /* the idle task */
    wl_thread *thread = wl_cpu_ledger_thread(self->ledger, sample);
    if (sample->time_ns < recording->start_ns)
        return;
    uint64_t cpu_ns = wl_cpu_ledger_take_sample(self->ledger, sample);
    wl_stack stack = wl_stacks_add(recording->stacks, thread, sample);
    uint32_t number = wl_tasks_number(recording->tasks, thread);
    WL_PUT(recording->sink, SAMPLE,
           .sample = {sample->time_ns, number, sample->cpu, stack.node, cpu_ns, self->label,
                      sample->period});
    wl_namer_count_hit(recording->namer, stack.innermost_frame);
    recording->samples++;
}

static void on_other(void *context, guint cpu_index, const wl_perf_record *record)
{
    const sampler *self = context;
    wl_cpu_ledger_update(self->ledger, cpu_index, record);
}

static void note_hidden_kernel(const wl_recording *recording, int cause, bool uses_cycles)
{
    g_autofree char *reason = NULL, *remedy = NULL;
    wl_perf_explain(recording->machine, WL_PERF_KERNEL, cause, &reason, &remedy);
    wl_put_note(recording->sink, uses_cycles ? WL_NOTE_WARNING : WL_NOTE_INFO, "kernel-hidden",
                "The kernel's functions are hidden, because %s. %s To see them, %s.", reason,
                uses_cycles
                    ? "Their time is counted with the user code that ran next; "
                      "-k sampler=cpu-clock keeps it apart."
                    : "Their time, with the cost of sampling, is the row [hidden kernel time].",
                remedy);
}

static uint64_t allowed_period_ns(const wl_recording *recording)
{
    uint64_t period_ns = (uint64_t)(recording->settings->sampling_interval_ms * WL_NS_PER_MS);
    int64_t most_hz = 0;
    if (!wl_sysfs_int(&most_hz, recording->machine->root,
                      "/proc/sys/kernel/perf_event_max_sample_rate") ||
        most_hz <= 0 || period_ns >= WL_NS_PER_S / (uint64_t)most_hz)
        return period_ns;
    wl_put_note(recording->sink, WL_NOTE_WARNING, "rate-limited",
                "The sampling rate was lowered to %d Hz, the most that "
                "kernel.perf_event_max_sample_rate allows.",
                (int)most_hz);
    return WL_NS_PER_S / (uint64_t)most_hz;
}

static void request_event(sampler *self, bool is_kernel_hidden)
{
    uint64_t rate_hz = MAX((WL_NS_PER_S + self->period_ns / 2) / self->period_ns, 1);
    wl_event_request request = {
        .attr = {.sample_type = PERF_SAMPLE_PERIOD,
                 .exclude_kernel = is_kernel_hidden,
                 .exclude_hv = is_kernel_hidden,
                 .context_switch = 1},
        .name = self->uses_cycles ? "cycles" : "cpu-clock",
        .samples_per_s = rate_hz,
        .context = self,
        .on_sample = on_sample,
        .on_other = on_other,
    };
    if (self->uses_cycles) {
        request.attr.type = PERF_TYPE_HARDWARE;
        request.attr.config = PERF_COUNT_HW_CPU_CYCLES;
        request.attr.freq = 1;
        request.attr.sample_freq = rate_hz;
    } else {
        request.attr.type = PERF_TYPE_SOFTWARE;
        request.attr.config = PERF_COUNT_SW_CPU_CLOCK;
        request.attr.sample_period = self->period_ns;
        request.attr.exclude_idle = 1;
    }
    wl_recording *recording = self->recording;
    wl_sample_request_stack(&request.attr, recording->settings);
    wl_events_request(recording->events, &request);
    self->label = wl_registry_label(recording->names, request.name);
    WL_PUT(recording->sink, PROPERTY, .property = {WL_PROPERTY_SAMPLER, request.name});
    WL_PUT(recording->sink, STAT, .stat = {WL_STAT_SAMPLE_PERIOD_NS, self->period_ns});
}

/* A recording of power has other things to show, so it goes on without samples. */
static sampler *do_without(const wl_recording *recording, const char *why)
{
    wl_put_note(recording->sink, WL_NOTE_INFO, "no-samples",
                "CPU time is not split by function: %s.", why);
    return g_new0(sampler, 1);
}

static void *open_sampler(wl_recording *recording, GError **error)
{
    bool is_system = recording->target->kind == WL_TARGET_SYSTEM;
    bool watches_power = wl_settings_watch_power(recording->settings);
    g_autoptr(GError) refusal = NULL;
    if (!wl_perf_require(recording->machine, is_system ? WL_PERF_SYSTEM : WL_PERF_OWN_TASKS,
                         is_system ? "sample the whole system" : "take samples",
                         watches_power ? &refusal : error))
        return watches_power ? do_without(recording, refusal->message) : NULL;
    int kernel_refusal = wl_perf_try_scope(recording->machine, WL_PERF_KERNEL);
    /* A cycle counter that stops in the kernel cannot tell how long it stopped; a clock can. */
    wl_sampler choice = recording->settings->sampler;
    bool wants_cycles =
        choice == WL_SAMPLER_CYCLES || (choice == WL_SAMPLER_AUTO && !kernel_refusal);
    bool uses_cycles = wants_cycles && wl_perf_has_cycles();
    if (choice == WL_SAMPLER_CYCLES && !uses_cycles) {
        wl_fail(error, WL_ERROR_UNSUPPORTED,
                "cannot sample cycles: this machine has no usable hardware counters, as is common "
                "in virtual machines; use -k sampler=cpu-clock");
        return NULL;
    }
    if (is_system && watches_power && !uses_cycles)
        return do_without(recording,
                          "without a cycle counter, sampling every CPU would keep them all awake; "
                          "name a command or use -p to sample that alone");
    recording->is_sampling = true;
    recording->is_sampling_cycles = uses_cycles;
    if (kernel_refusal)
        note_hidden_kernel(recording, kernel_refusal, uses_cycles);

    sampler *self = g_new0(sampler, 1);
    self->recording = recording;
    self->uses_cycles = uses_cycles;
    self->period_ns = allowed_period_ns(recording);
    wl_sampling clock = kernel_refusal ? WL_SAMPLING_USER_CLOCK : WL_SAMPLING_CLOCK;
    self->ledger =
        wl_cpu_ledger_new(recording, self->period_ns, uses_cycles ? WL_SAMPLING_CYCLES : clock);
    request_event(self, kernel_refusal);
    return self;
}

static void tick(void *state, uint64_t now_ns, bool is_last)
{
    const sampler *self = state;
    if (self->ledger)
        wl_cpu_ledger_settle(self->ledger, now_ns, is_last);
}

static void close_sampler(void *state)
{
    sampler *self = state;
    g_clear_pointer(&self->ledger, wl_cpu_ledger_free);
    g_free(self);
}

static bool is_wanted(const wl_settings *settings)
{
    return settings->cpu_sampling;
}

const wl_source wl_source_samples = {"samples", is_wanted, open_sampler, tick,
                                     .close = close_sampler};
