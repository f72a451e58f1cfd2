/* pmu_poller.c: writes what x86 hardware says it did. */
#include "collect/polled/pmu_poller.h"

#include <errno.h>

#include "capture/note.h"
#include "collect/polled/cycle_ratios.h"
#include "platform/perf_access.h"
#include "platform/sensors/cpu_counters.h"
#include "platform/sysfs.h"

enum {
    DEEPEST_STATE = 10,
    /* Counters are read a little after the tick. */
    LATENESS_NS = 100 * 1000 * 1000,
};

static const struct {
    const char *pmu, *scope;
} sleep_pmus[] = {{"cstate_core", "core"}, {"cstate_module", "module"}, {"cstate_pkg", "package"}};

typedef struct {
    int at; /* in the counts */
    uint32_t track, state, depth;
} residency;

typedef struct {
    uint32_t number;
    wl_cpu_counters *counters;
    int tsc, aperf, mperf; /* in the counts, or -1 */
    uint32_t frequency_track;
    size_t residency_count;
    residency residencies[WL_MOST_CPU_COUNTERS];
    uint64_t read_ns; /* 0 in a gap */
    wl_cpu_counts last;
} counted_cpu;

struct wl_pmu_poller {
    const wl_recording *recording;
    wl_troubles *troubles;
    counted_cpu *cpus;
    int refusal; /* an errno */
    bool has_package_c10;
};

static int add_counter(wl_pmu_poller *poller, const counted_cpu *cpu, const char *pmu,
                       const char *event)
{
    int at = wl_cpu_counters_add(cpu->counters, poller->recording->machine->root, pmu, event);
    if (at < 0 && errno != ENOENT)
        poller->refusal = errno;
    return at;
}

static void add_residencies(wl_pmu_poller *poller, counted_cpu *cpu, const char *pmu,
                            const char *scope)
{
    wl_registry *names = poller->recording->names;
    uint32_t track = 0;
    for (uint32_t depth = 1; depth <= DEEPEST_STATE; depth++) {
        g_autofree char *event = g_strdup_printf("c%u-residency", depth);
        int at = add_counter(poller, cpu, pmu, event);
        if (at < 0)
            continue;
        if (!track)
            track = wl_registry_track(
                names, &(wl_track_record){WL_TRACK_HARDWARE_IDLE, scope, cpu->number, pmu, ""});
        g_autofree char *state = g_strdup_printf("C%u", depth);
        cpu->residencies[cpu->residency_count++] =
            (residency){at, track, wl_registry_label(names, state), depth};
        poller->has_package_c10 |= depth == DEEPEST_STATE;
    }
}

/* The PMU names one CPU of each core, module or package. */
static void add_sleep_pmu(wl_pmu_poller *poller, const char *pmu, const char *scope)
{
    const wl_machine *machine = poller->recording->machine;
    g_autofree char *mask = wl_sysfs_text(machine->root, WL_PMU_FOLDER "/cpumask", pmu);
    g_autoptr(GArray) chosen = wl_parse_cpu_list(mask);
    for (guint i = 0; i < machine->cpus->len; i++)
        for (guint j = 0; j < chosen->len; j++)
            if (g_array_index(chosen, uint32_t, j) == poller->cpus[i].number)
                add_residencies(poller, &poller->cpus[i], pmu, scope);
}

static void add_clocks(wl_pmu_poller *poller, counted_cpu *cpu, bool wants_frequency)
{
    cpu->aperf = wants_frequency ? add_counter(poller, cpu, "msr", "aperf") : -1;
    cpu->mperf = cpu->aperf >= 0 ? add_counter(poller, cpu, "msr", "mperf") : -1;
    cpu->tsc =
        cpu->mperf >= 0 || cpu->residency_count ? add_counter(poller, cpu, "msr", "tsc") : -1;
    if (cpu->tsc < 0 || cpu->mperf < 0)
        return;
    g_autofree char *name = g_strdup_printf("cpu%u", cpu->number);
    wl_track_record track = {WL_TRACK_CPU_FREQUENCY, name, cpu->number, "msr/aperf,mperf", ""};
    cpu->frequency_track = wl_registry_track(poller->recording->names, &track);
}

static void note_refusal(const wl_recording *recording, int cause)
{
    g_autofree char *reason = NULL;
    g_autofree char *remedy = NULL;
    wl_perf_explain(recording->machine, WL_PERF_SYSTEM, cause, &reason, &remedy);
    wl_put_note(recording->sink, WL_NOTE_INFO, "cpu-counters-denied",
                "The hardware's own counts of sleep and frequency are missing, because %s. To add "
                "them, %s.",
                reason, remedy);
}

wl_pmu_poller *wl_pmu_poller_new(const wl_recording *recording, wl_troubles *troubles,
                                 bool wants_sleep, bool wants_frequency)
{
    const wl_machine *machine = recording->machine;
    wl_pmu_poller *poller = g_new(wl_pmu_poller, 1);
    *poller = (wl_pmu_poller){.recording = recording,
                              .troubles = troubles,
                              .cpus = g_new0(counted_cpu, machine->cpus->len)};
    for (guint i = 0; i < machine->cpus->len; i++) {
        poller->cpus[i].number = wl_machine_cpu(machine, i)->number;
        poller->cpus[i].counters = wl_cpu_counters_new(poller->cpus[i].number);
    }
    for (size_t i = 0; wants_sleep && i < G_N_ELEMENTS(sleep_pmus); i++)
        add_sleep_pmu(poller, sleep_pmus[i].pmu, sleep_pmus[i].scope);
    for (guint i = 0; i < machine->cpus->len; i++)
        add_clocks(poller, &poller->cpus[i], wants_frequency);
    if (poller->refusal)
        note_refusal(recording, poller->refusal);
    return poller;
}

void wl_pmu_poller_free(wl_pmu_poller *poller)
{
    for (guint i = 0; i < poller->recording->machine->cpus->len; i++)
        wl_cpu_counters_free(poller->cpus[i].counters);
    g_free(poller->cpus);
    g_free(poller);
}

bool wl_pmu_poller_has_frequency(const wl_pmu_poller *poller, guint cpu_index)
{
    return poller->cpus[cpu_index].frequency_track != 0;
}

bool wl_pmu_poller_has_package_c10(const wl_pmu_poller *poller)
{
    return poller->has_package_c10;
}

/* Returns whether every counter made sense. */
static bool put_spans(const wl_recording *recording, const counted_cpu *cpu,
                      const wl_cpu_counts *now, uint64_t span_ns)
{
    uint64_t gains[WL_MOST_CPU_COUNTERS];
    uint64_t time_ns = now->time_ns - cpu->last.time_ns;
    for (size_t i = 0; i < WL_MOST_CPU_COUNTERS; i++)
        gains[i] = now->counts[i] - cpu->last.counts[i];
    if (time_ns + LATENESS_NS < span_ns - span_ns / 50)
        return false;
    bool is_sound = true;
    for (size_t i = 0; i < cpu->residency_count; i++) {
        const residency *state = &cpu->residencies[i];
        uint64_t asleep_ns = wl_residency_ns(gains[state->at], gains[cpu->tsc], span_ns);
        is_sound &= asleep_ns != WL_UNKNOWN;
        if (asleep_ns != WL_UNKNOWN)
            WL_PUT(recording->sink, SPAN,
                   .span = {cpu->read_ns, span_ns, state->track, state->state, state->depth,
                            asleep_ns, WL_UNKNOWN});
    }
    if (!cpu->frequency_track)
        return is_sound;
    uint64_t busy_ns = wl_residency_ns(gains[cpu->mperf], gains[cpu->tsc], span_ns);
    uint64_t khz = wl_busy_khz(gains[cpu->aperf], gains[cpu->mperf], gains[cpu->tsc], time_ns);
    if (busy_ns == WL_UNKNOWN || khz == WL_UNKNOWN)
        return false;
    uint32_t active = wl_registry_label(recording->names, WL_STATE_ACTIVE);
    WL_PUT(recording->sink, SPAN,
           .span = {cpu->read_ns, span_ns, cpu->frequency_track, active, khz, busy_ns, WL_UNKNOWN});
    return is_sound;
}

void wl_pmu_poller_read(wl_pmu_poller *poller, const wl_tick *tick)
{
    for (guint i = 0; i < poller->recording->machine->cpus->len; i++) {
        counted_cpu *cpu = &poller->cpus[i];
        if (cpu->tsc < 0 || tick->now_ns <= cpu->read_ns)
            continue;
        wl_cpu_counts now = {0};
        bool is_read = wl_cpu_counters_read(cpu->counters, &now);
        /* The counters run on through a light suspend, and are reset by a deep one. */
        if (tick->follows_suspend)
            wl_troubles_add_cpu(poller->troubles, WL_TROUBLE_SUSPEND, cpu->number);
        else if (!is_read || (cpu->read_ns && !put_spans(poller->recording, cpu, &now,
                                                         tick->now_ns - cpu->read_ns)))
            wl_troubles_add_cpu(poller->troubles, WL_TROUBLE_CPU_GAP, cpu->number);
        cpu->read_ns = is_read ? tick->now_ns : 0;
        cpu->last = now;
    }
}
