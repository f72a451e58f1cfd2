/* recorder.c: the recorder's loop, and the table of sources. */
#include "collect/recorder.h"

#include <sys/resource.h>

#include "base/error.h"
#include "capture/note.h"
#include "collect/pacer.h"
#include "collect/source.h"
#include "platform/clock.h"
#include "symbols/debug_info.h"

/* A source may build on what those before it have noted in the wl_recording. */
static const wl_source *const sources[] = {
    &wl_source_samples, &wl_source_tracepoints, &wl_source_own_wakeups, &wl_source_cpu_counters,
    &wl_source_meters,  &wl_source_platform,    &wl_source_runtimes};

enum {
    SOURCE_COUNT = G_N_ELEMENTS(sources),
    /* Ahead of ordinary work, so that a busy machine does not overrun the rings. */
    NICENESS = -10,
    SLACK_SHARE = 10, /* a poll may be a tenth of the interval late */
    /* Drawing a status line wakes the terminal, and much else behind it. */
    QUIET_PROGRESS_S = 10,
    HELD_NAP_US = 2000,
};

typedef struct {
    wl_recording recording;
    const wl_record_options *options;
    wl_target *target;
    wl_writer *writer;
    wl_batch *batch;
    wl_modules *modules;
    void *states[SOURCE_COUNT]; /* NULL for a source that is off */
    bool has_begun;
    uint64_t progress_ns; /* when the next report of progress is due */
    uint64_t lost_early;  /* during the delay */
    uint64_t drain_ns;    /* when a source wants the rings read again */
} recorder;

static void clear_recorder(recorder *self)
{
    wl_recording *recording = &self->recording;
    wl_events_free(recording->events);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        g_clear_pointer(&self->states[i], sources[i]->close);
    wl_stacks_free(recording->stacks);
    wl_tasks_free(recording->tasks);
    wl_modules_free(self->modules);
    wl_namer_free(recording->namer);
    wl_registry_free(recording->names);
    wl_batch_free(self->batch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(recorder, clear_recorder)

static void set_up(recorder *self, const wl_machine *machine)
{
    self->batch = wl_batch_new(self->writer);
    wl_sink sink = wl_batch_sink(self->batch);
    wl_namer *namer = wl_namer_new(self->writer, &self->options->resolve);
    self->modules = wl_modules_new(sink, namer, machine->boot_id);
    uint32_t target_pid = self->target->kind == WL_TARGET_SYSTEM ? 0 : self->target->pid;
    wl_tasks *tasks = wl_tasks_new(sink, self->modules, target_pid);
    self->recording = (wl_recording){
        .machine = machine,
        .settings = &self->options->settings,
        .target = self->target,
        .sink = sink,
        .names = wl_registry_new(sink),
        .events = wl_events_new(machine, self->target, tasks, sink),
        .modules = self->modules,
        .tasks = tasks,
        .stacks = wl_stacks_new(sink, self->modules, machine->cpus->len),
        .namer = namer,
        .start_ns = UINT64_MAX,
        .poll_ns = (uint64_t)(self->options->settings.poll_interval_ms * WL_NS_PER_MS),
    };
}

/* Both are best efforts: what they would prevent is reported when it happens. */
static void claim_resources(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    setpriority(PRIO_PROCESS, 0, NICENESS);
}

static void describe(const recorder *self)
{
    const wl_machine *machine = self->recording.machine;
    const wl_property_record properties[] = {
        {WL_PROPERTY_VERSION, WL_VERSION},
        {WL_PROPERTY_TARGET, self->target->description},
        {WL_PROPERTY_ANALYSIS, self->options->analysis},
        {WL_PROPERTY_ARCH, machine->arch},
        {WL_PROPERTY_KERNEL, machine->kernel},
        {WL_PROPERTY_CPU_MODEL, machine->cpu_model},
        {WL_PROPERTY_NAMES, wl_names_source},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        WL_PUT(self->recording.sink, PROPERTY, .property = properties[i]);
    WL_PUT(self->recording.sink, STAT, .stat = {WL_STAT_CPUS, machine->cpus->len});
    if (self->target->kind == WL_TARGET_SYSTEM && wl_procfs_has_own_pid_namespace())
        wl_put_note(self->recording.sink, WL_NOTE_WARNING, "pid-namespace",
                    "This was recorded inside a container, so processes outside it are missing or "
                    "have no name. Record on the host, or with Docker's --pid=host.");
    if (machine->offline_cpus && wl_settings_watch_power(self->recording.settings))
        wl_put_note(self->recording.sink, WL_NOTE_INFO, "cpu-offline",
                    "%u of the CPUs are offline, and count in no row or rate.",
                    machine->offline_cpus);
}

static bool open_sources(recorder *self, GError **error)
{
    bool has_any = false;
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        if (!sources[i]->is_wanted(self->recording.settings))
            continue;
        has_any |= !sources[i]->after_drain;
        self->states[i] = sources[i]->open(&self->recording, error);
        if (!self->states[i])
            return false;
    }
    if (!has_any)
        return wl_fail(error, WL_ERROR_USAGE,
                       "these knobs leave nothing to record; see 'wattline list knobs'");
    return wl_events_open(self->recording.events, error);
}

static void write_clock(const recorder *self, uint64_t now_ns)
{
    uint64_t boot_ns = wl_clock_ns(CLOCK_BOOTTIME);
    uint64_t wall_ns = wl_clock_ns(CLOCK_REALTIME);
    uint64_t late_ns = wl_now_ns() - now_ns;
    WL_PUT(self->recording.sink, CLOCK, .clock = {now_ns, boot_ns - late_ns, wall_ns - late_ns});
}

static void write_own_cost(const recorder *self)
{
    WL_PUT(self->recording.sink, STAT,
           .stat = {WL_STAT_COLLECTOR_CPU_NS, wl_clock_ns(CLOCK_PROCESS_CPUTIME_ID)});
}

static uint64_t lost(const recorder *self)
{
    return wl_events_lost(self->recording.events) - self->lost_early;
}

/* Puts everything up to `now_ns`, which must be drained, into the file. */
static void flush(recorder *self, uint64_t now_ns, bool is_last)
{
    wl_recording *recording = &self->recording;
    wl_tasks_reap(recording->tasks);
    if (!self->has_begun)
        return;
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (self->states[i] && sources[i]->tick)
            sources[i]->tick(self->states[i], now_ns, is_last);
    WL_PUT(recording->sink, STAT, .stat = {WL_STAT_LOST, lost(self)});
    write_own_cost(self);
    write_clock(self, now_ns);
    wl_batch_flush(self->batch);
    /* Naming can cost more than a quiet target does, and would show in its energy. */
    if (!is_last && !wl_settings_watch_power(recording->settings))
        wl_namer_submit(recording->namer);
}

static void drain(recorder *self, uint64_t now_ns)
{
    wl_events_drain(self->recording.events, now_ns);
    uint64_t nap_ns = self->recording.poll_ns * 2;
    for (size_t i = 0; i < SOURCE_COUNT; i++) {
        if (!self->states[i] || !sources[i]->after_drain)
            continue;
        uint64_t wanted_ns = sources[i]->after_drain(self->states[i], now_ns);
        nap_ns = MIN(nap_ns, wanted_ns);
    }
    self->drain_ns = now_ns + nap_ns;
}

/* The rings are read meanwhile, or what they lost would be announced after the start. */
static void wait_for_sources(recorder *self)
{
    do {
        if (self->recording.is_start_held)
            g_usleep(HELD_NAP_US);
        self->recording.is_start_held = false;
        drain(self, wl_now_ns());
    } while (self->recording.is_start_held);
}

static void begin_if_due(recorder *self, uint64_t now_ns)
{
    wl_recording *recording = &self->recording;
    if (self->has_begun || now_ns < recording->start_ns)
        return;
    wl_events_drain(recording->events, recording->start_ns);
    self->lost_early = wl_events_lost(recording->events);
    self->has_begun = true;
    WL_PUT(recording->sink, START, .instant = {recording->start_ns});
    flush(self, recording->start_ns, false);
}

static void report_progress(recorder *self, uint64_t now_ns)
{
    wl_progress progress = {(int64_t)(now_ns - self->recording.start_ns), self->recording.samples,
                            lost(self)};
    bool is_quiet = wl_settings_watch_power(self->recording.settings);
    if (!self->options->on_progress || now_ns < self->progress_ns)
        return;
    self->options->on_progress(self->options->context, &progress);
    self->progress_ns = now_ns + (is_quiet ? QUIET_PROGRESS_S * WL_NS_PER_S : WL_NS_PER_S / 2);
}

static uint64_t next_flush_ns(const recorder *self, uint64_t now_ns)
{
    return MIN(now_ns + self->recording.poll_ns,
               self->has_begun ? UINT64_MAX : self->recording.start_ns);
}

/* Returns the time at which the recording ended. */
static uint64_t run(recorder *self)
{
    wl_recording *recording = &self->recording;
    g_autoptr(wl_pacer) pacer =
        wl_pacer_new(self->target, recording->events, self->options->stop_fd,
                     wl_settings_watch_power(recording->settings));
    uint64_t duration_ns = self->options->duration_ns;
    uint64_t slack_ns = recording->poll_ns / SLACK_SHARE;
    uint64_t end_ns = duration_ns ? recording->start_ns + duration_ns : UINT64_MAX;
    uint64_t flush_ns = next_flush_ns(self, wl_now_ns());
    self->progress_ns = wl_now_ns() + WL_NS_PER_S / 2;
    while (true) {
        /* The first and the last readings must be on time. */
        bool is_exact = !self->has_begun || flush_ns + 2 * slack_ns >= end_ns;
        uint64_t due_ns = MIN(flush_ns, end_ns);
        wl_pacer_reason reason = self->drain_ns < due_ns
                                     ? wl_pacer_wait(pacer, self->drain_ns, 0)
                                     : wl_pacer_wait(pacer, due_ns, is_exact ? 0 : slack_ns);
        uint64_t now_ns = wl_now_ns();
        if (reason == WL_PACER_STOP || now_ns >= end_ns || !wl_writer_check(self->writer, NULL))
            return MIN(now_ns, end_ns);
        begin_if_due(self, now_ns);
        guint known_modules = wl_modules_count(self->modules);
        drain(self, now_ns);
        if (wl_modules_count(self->modules) > known_modules)
            wl_pacer_hurry(pacer);
        if (now_ns < flush_ns && reason != WL_PACER_RESUMED)
            continue;
        if (flush_ns != recording->start_ns || reason == WL_PACER_RESUMED)
            flush(self, now_ns, false);
        report_progress(self, now_ns);
        flush_ns = next_flush_ns(self, now_ns);
    }
}

static void finish(recorder *self, uint64_t end_ns)
{
    wl_recording *recording = &self->recording;
    if (end_ns < recording->start_ns) {
        recording->start_ns = end_ns;
        wl_put_note(recording->sink, WL_NOTE_WARNING, "ended-early",
                    "The run ended before the delay was over, so nothing was recorded. Use a "
                    "shorter delay with -s.");
    }
    begin_if_due(self, end_ns);
    drain(self, end_ns);
    wl_events_stop(recording->events);
    flush(self, end_ns, true);
    if (self->options->on_stop)
        self->options->on_stop(self->options->context);
    wl_namer_finish(recording->namer);
    const wl_target *target = self->target;
    if (target->program && target->has_exited)
        WL_PUT(recording->sink, STAT, .stat = {WL_STAT_EXIT_STATUS, (uint64_t)target->exit_status});
    if (target->kind == WL_TARGET_COMMAND && target->has_exited && !self->options->delay_ns)
        WL_PUT(recording->sink, STAT, .stat = {WL_STAT_ACCOUNTED_CPU_NS, target->accounted_cpu_ns});
    write_own_cost(self);
    WL_PUT(recording->sink, END, .instant = {end_ns});
    wl_batch_flush(self->batch);
}

bool wl_record_target(const wl_machine *machine, wl_target *target,
                      const wl_record_options *options, wl_writer *writer, GError **error)
{
    g_auto(recorder) self = {.options = options, .target = target, .writer = writer};
    set_up(&self, machine);
    claim_resources(); /* after the namer has its thread, which must not outrank the target */
    describe(&self);
    if (!open_sources(&self, error))
        return false;
    wl_batch_flush(self.batch);
    wait_for_sources(&self);
    uint64_t now_ns = wl_now_ns();
    self.recording.start_ns = now_ns + options->delay_ns;
    begin_if_due(&self, now_ns);
    if (!wl_writer_check(writer, error) || !wl_target_release(target, error) ||
        !wl_writer_keep(writer, error))
        return false;
    finish(&self, run(&self));
    return wl_writer_check(writer, error);
}
