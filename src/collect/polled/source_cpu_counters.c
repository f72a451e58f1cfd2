/* source_cpu_counters.c: polls for the sleep states and frequencies that no tracepoint gives. */
#include "capture/note.h"
#include "collect/polled/idle_poller.h"
#include "collect/polled/pmu_poller.h"
#include "collect/polled/poller.h"
#include "platform/sensors/cpu_power.h"

enum {
    /* To read a CPU's counters is to wake it. Two ticks for each CPU make that half a wake-up a
     * second on the whole machine. */
    TICKS_PER_WOKEN_CPU = 2,
    MOST_TICKS_BETWEEN = 60,
};

typedef struct {
    wl_troubles *troubles;
    wl_idle_poller *idle; /* NULL if sleep is traced or not wanted */
    wl_pmu_poller *pmus;
    wl_poller *files;
    uint64_t ticks_between_wakes;
    wl_tick tick;
} cpu_counters;

static void add_low_power_idle(const cpu_counters *self, const char *root, wl_sensor_kind kind)
{
    wl_sensor *sensor = wl_find_low_power_idle(root, kind);
    if (sensor)
        wl_poller_add(self->files, sensor, WL_RARELY);
}

static void add_cpufreq(const cpu_counters *self, const wl_recording *recording)
{
    const wl_machine *machine = recording->machine;
    guint missing = 0;
    guint sampled = 0;
    for (guint i = 0; i < machine->cpus->len; i++) {
        if (wl_pmu_poller_has_frequency(self->pmus, i))
            continue;
        uint32_t cpu = wl_machine_cpu(machine, i)->number;
        wl_sensor *sensor = wl_find_cpufreq(machine->root, cpu);
        missing += !sensor;
        if (!sensor)
            continue;
        bool is_sampled = sensor->kind == WL_SENSOR_CPUFREQ;
        sampled += is_sampled;
        /* Where the hardware picks, older kernels ask the CPU itself. */
        bool may_wake = is_sampled && !wl_cpufreq_emits_events(machine->root, cpu);
        wl_poller_add(self->files, sensor, may_wake ? self->ticks_between_wakes : 1);
    }
    if (missing == machine->cpus->len)
        wl_put_note(recording->sink, WL_NOTE_INFO, "no-frequencies",
                    "This machine shows no CPU frequencies: it has no cpufreq driver and no "
                    "APERF/MPERF counters that can be read, as is common in virtual machines.");
    else if (missing)
        wl_put_note(recording->sink, WL_NOTE_INFO, "no-frequencies",
                    "%u of the CPUs show no frequency: they have no cpufreq policy.", missing);
    if (sampled)
        wl_put_note(recording->sink, WL_NOTE_INFO, "frequency-sampled",
                    "Frequencies are spot readings of scaling_cur_freq, and miss the changes "
                    "between them. A shorter -k poll-interval gives more readings.");
}

static void *open_counters(wl_recording *recording, G_GNUC_UNUSED GError **error)
{
    const wl_machine *machine = recording->machine;
    bool wants_sleep = recording->settings->sleep_data;
    bool wants_frequency = recording->settings->frequency_data && !recording->has_traced_frequency;
    cpu_counters *self = g_new0(cpu_counters, 1);
    self->troubles = wl_troubles_new(recording->sink);
    self->ticks_between_wakes =
        wants_sleep ? MIN(machine->cpus->len * TICKS_PER_WOKEN_CPU, MOST_TICKS_BETWEEN) : 1;
    self->pmus = wl_pmu_poller_new(recording, self->troubles, wants_sleep, wants_frequency);
    self->files = wl_poller_new(recording, self->troubles, NULL);
    if (wants_sleep && !recording->has_traced_idle)
        self->idle = wl_idle_poller_new(recording, self->troubles);
    if (wants_sleep && !wl_pmu_poller_has_package_c10(self->pmus))
        add_low_power_idle(self, machine->root, WL_SENSOR_PACKAGE_C10);
    if (wants_sleep)
        add_low_power_idle(self, machine->root, WL_SENSOR_SYSTEM_S0IX);
    if (wants_frequency)
        add_cpufreq(self, recording);
    return self;
}

static void tick(void *state, uint64_t now_ns, bool is_last)
{
    cpu_counters *self = state;
    wl_tick_advance(&self->tick, now_ns, is_last);
    if (wl_tick_is_due(&self->tick, self->ticks_between_wakes))
        wl_pmu_poller_read(self->pmus, &self->tick);
    if (self->idle)
        wl_idle_poller_tick(self->idle, &self->tick);
    wl_poller_tick(self->files, &self->tick);
    wl_troubles_write(self->troubles, is_last);
}

static void close_counters(void *state)
{
    cpu_counters *self = state;
    g_clear_pointer(&self->idle, wl_idle_poller_free);
    wl_pmu_poller_free(self->pmus);
    wl_poller_free(self->files);
    wl_troubles_free(self->troubles);
    g_free(self);
}

static bool is_wanted(const wl_settings *settings)
{
    return settings->sleep_data || settings->frequency_data;
}

const wl_source wl_source_cpu_counters = {"cpu_counters", is_wanted, open_counters, tick,
                                          .close = close_counters};
