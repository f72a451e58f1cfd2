/* capabilities.c: the table of capabilities, and a probe for each. */
#include "collect/capabilities.h"

#include <inttypes.h>

#include "collect/probes.h"
#include "collect/rings.h"
#include "platform/perf_access.h"
#include "platform/sensors/cpu_power.h"
#include "symbols/kallsyms.h"

enum {
    USUAL_RING_BYTES = 8 << 20,
    RING_BYTES_FOR_WHOLE_STACKS = 512 << 10,
};

void wl_finding_clear(wl_finding *finding)
{
    g_free(finding->value);
    g_free(finding->reason);
    g_free(finding->remedy);
}

static bool has_scope(const wl_machine *machine, wl_perf_scope scope, wl_finding *finding)
{
    int cause = wl_perf_try_scope(machine, scope);
    if (cause)
        wl_perf_explain(machine, scope, cause, &finding->reason, &finding->remedy);
    return !cause;
}

static void lack(wl_finding *finding, const char *reason, const char *remedy)
{
    finding->reason = g_strdup(reason);
    finding->remedy = g_strdup(remedy);
}

/* An error's message is "cause; remedy". */
static void lack_by_error(wl_finding *finding, const GError *error)
{
    g_auto(GStrv) parts = g_strsplit(error->message, "; ", 2);
    lack(finding, parts[0], parts[1] ? parts[1] : "run as root");
}

static void probe_tier(G_GNUC_UNUSED const wl_machine *machine, wl_finding *finding)
{
    finding->value = g_strdup(wl_perf_has_cycles() ? "basic" : "software");
}

static void probe_machine(const wl_machine *machine, wl_finding *finding)
{
    finding->value = g_strdup_printf("%s%s%u CPUs, %s, Linux %s", machine->cpu_model,
                                     *machine->cpu_model ? ", " : "", machine->cpus->len,
                                     machine->arch, machine->kernel);
}

static void probe_sampling(const wl_machine *machine, wl_finding *finding)
{
    if (has_scope(machine, WL_PERF_OWN_TASKS, finding))
        finding->value = g_strdup(
            !wl_perf_try_scope(machine, WL_PERF_KERNEL) && wl_perf_has_cycles() ? "cycles"
                                                                                : "cpu-clock");
}

static void probe_kernel_frames(const wl_machine *machine, wl_finding *finding)
{
    has_scope(machine, WL_PERF_KERNEL, finding);
}

static void probe_system(const wl_machine *machine, wl_finding *finding)
{
    has_scope(machine, WL_PERF_SYSTEM, finding);
}

static void probe_counters(const wl_machine *machine, wl_finding *finding)
{
    if (has_scope(machine, WL_PERF_OWN_TASKS, finding) && !wl_perf_has_cycles())
        lack(finding, "the CPU or the hypervisor offers no cycle counter",
             "hotspots need none, but a virtual machine can often be given a virtual PMU");
}

static void probe_kernel_symbols(G_GNUC_UNUSED const wl_machine *machine, wl_finding *finding)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(wl_kallsyms) symbols = wl_kallsyms_read("/proc/kallsyms", &error);
    if (!symbols)
        lack_by_error(finding, error);
}

static void probe_buffers(const wl_machine *machine, wl_finding *finding)
{
    if (!has_scope(machine, WL_PERF_OWN_TASKS, finding))
        return;
    g_autoptr(GError) error = NULL;
    wl_rings *rings = wl_rings_new(machine, USUAL_RING_BYTES, &error);
    if (!rings) {
        lack_by_error(finding, error);
        return;
    }
    uint64_t size_bytes = wl_rings_at(rings, 0)->size_bytes;
    wl_rings_free(rings);
    finding->value = g_strdup_printf("%" PRIu64 " KB for each CPU", size_bytes / 1024);
    if (size_bytes < RING_BYTES_FOR_WHOLE_STACKS)
        lack(finding, "the limit on locked memory is too low for deep stacks",
             "raise it with 'ulimit -l' or kernel.perf_event_mlock_kb");
}

static void probe_tracepoints(const wl_machine *machine, wl_finding *finding)
{
    g_autoptr(GError) error = NULL;
    if (!wl_can_trace(machine, &error))
        lack_by_error(finding, error);
}

static void probe_sleep_states(const wl_machine *machine, wl_finding *finding)
{
    g_autoptr(GArray) states = wl_idle_states(machine->root, wl_machine_cpu(machine, 0)->number);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < states->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               g_array_index(states, wl_idle_state, i).name);
    if (states->len)
        finding->value = g_strdup(names->str);
    else
        lack(finding, "the kernel has no cpuidle driver for this machine",
             "idle time still shows, as one state");
}

static void probe_frequencies(const wl_machine *machine, wl_finding *finding)
{
    if (!wl_cpu_frequency_khz(machine->root, wl_machine_cpu(machine, 0)->number))
        lack(finding, "the kernel has no cpufreq driver for this machine",
             "a virtual machine seldom has one, so record on the hardware itself");
}

const wl_capability wl_capabilities[] = {
    {"machine", probe_machine},
    {"tier", probe_tier},
    {"sampling", probe_sampling},
    {"sample-buffers", probe_buffers},
    {"kernel-frames", probe_kernel_frames},
    {"kernel-symbols", probe_kernel_symbols},
    {"system-wide", probe_system},
    {"hardware-counters", probe_counters},
    {"wakeup-causes", probe_tracepoints},
    {"sleep-states", probe_sleep_states},
    {"cpu-frequencies", probe_frequencies},
    {"energy-meters", wl_probe_meters},
};
const size_t wl_capability_count = G_N_ELEMENTS(wl_capabilities);
