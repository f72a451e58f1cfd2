/* rapl_events.c: RAPL's counters through the perf PMU "power". */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "platform/meters/finders.h"
#include "platform/perf_access.h"
#include "platform/sysfs.h"

#define PMU "/sys/bus/event_source/devices/power"
#define TOPOLOGY "/sys/devices/system/cpu/cpu%u/topology"

typedef struct {
    const char *event, *role;
    const char *suffix; /* after the package's name; NULL if the machine has just one */
    bool never_rests;
} domain;

static const domain domains[] = {
    {"energy-psys", "platform", NULL, true},   {"energy-pkg", "package", "", true},
    {"energy-cores", "cores", "/core", false}, {"energy-gpu", "gpu", "/uncore", false},
    {"energy-ram", "dram", "/dram", true},
};

static wl_reading read_event(const wl_meter *meter)
{
    wl_reading reading = {.kind = WL_READING_COUNTER, .unit_uj = meter->unit_uj};
    if (read(meter->files[0], &reading.value, sizeof reading.value) != sizeof reading.value)
        reading.status = WL_METER_GONE;
    return reading;
}

/* The names are powercap's, so that a result reads the same either way. */
static char *name_on(const char *root, uint32_t cpu, const domain *part)
{
    if (!part->suffix)
        return g_strdup("psys");
    int64_t package = cpu;
    int64_t die = 0;
    wl_sysfs_int(&package, root, TOPOLOGY "/physical_package_id", cpu);
    wl_sysfs_int(&die, root, TOPOLOGY "/die_id", cpu);
    return die > 0 && die != package
               ? g_strdup_printf("package-%d-die-%d%s", (int)package, (int)die, part->suffix)
               : g_strdup_printf("package-%d%s", (int)package, part->suffix);
}

static void add_domain(wl_meters *found, uint32_t type, const GArray *cpus, const domain *part)
{
    const char *root = found->machine->root;
    g_autofree char *terms = wl_sysfs_text(root, PMU "/events/%s", part->event);
    g_autofree char *scale = wl_sysfs_text(root, PMU "/events/%s.scale", part->event);
    if (!terms || !scale || !g_str_has_prefix(terms, "event="))
        return;
    struct perf_event_attr attr = {.type = type,
                                   .config = g_ascii_strtoull(terms + strlen("event="), NULL, 0)};
    for (guint i = 0; i < cpus->len && (part->suffix || i == 0); i++) {
        uint32_t cpu = g_array_index(cpus, uint32_t, i);
        int fd = wl_perf_open(&attr, -1, (int)cpu);
        int cause = errno;
        if (fd < 0) {
            g_autofree char *reason = NULL;
            if (found->refusal)
                return;
            wl_perf_explain(found->machine, WL_PERF_SYSTEM, cause, &reason, &found->remedy);
            found->refusal =
                g_strdup_printf("the event power/%s cannot be read, as %s", part->event, reason);
            return;
        }
        wl_meter *meter = wl_meter_new(name_on(root, cpu, part), part->role,
                                       g_strconcat("power/", part->event, NULL), read_event);
        meter->files[0] = fd;
        meter->unit_uj = g_ascii_strtod(scale, NULL) * 1e6;
        meter->never_rests = part->never_rests;
        g_ptr_array_add(found->meters, meter);
    }
}

void wl_find_rapl_events(wl_meters *found)
{
    int64_t type = 0;
    if (!wl_sysfs_int(&type, found->machine->root, PMU "/type"))
        return;
    g_autofree char *mask = wl_sysfs_text(found->machine->root, PMU "/cpumask");
    g_autoptr(GArray) cpus = wl_parse_cpu_list(mask);
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        add_domain(found, (uint32_t)type, cpus, &domains[i]);
}
