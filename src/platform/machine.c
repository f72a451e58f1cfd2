/* machine.c: what this machine is. */
#include "platform/machine.h"

#include <sys/utsname.h>

#include "base/error.h"
#include "platform/sysfs.h"

#define ONLINE_CPUS "/sys/devices/system/cpu/online"
#define PMUS "/sys/bus/event_source/devices"

GArray *wl_parse_cpu_list(const char *text)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_auto(GStrv) ranges = g_strsplit(text ? text : "", ",", -1);
    for (char **range = ranges; *range; range++) {
        g_auto(GStrv) ends = g_strsplit(*range, "-", 2);
        guint64 first = 0;
        guint64 last = 0;
        if (!ends[0] ||
            !g_ascii_string_to_unsigned(ends[0], 10, 0, WL_MAX_CPUS - 1, &first, NULL) ||
            !g_ascii_string_to_unsigned(ends[1] ? ends[1] : ends[0], 10, first, WL_MAX_CPUS - 1,
                                        &last, NULL))
            return g_array_set_size(numbers, 0);
        for (uint32_t number = (uint32_t)first; number <= last; number++)
            g_array_append_val(numbers, number);
    }
    return numbers;
}

/* Only core PMUs have a `cpus` file; the others have `cpumask`. */
static void find_core_pmus(wl_machine *machine)
{
    g_autofree uint32_t *type_of_cpu = g_new0(uint32_t, WL_MAX_CPUS);
    g_autoptr(GPtrArray) pmus = wl_sysfs_list(machine->root, PMUS);
    unsigned kinds = 0;
    for (guint i = 0; i < pmus->len; i++) {
        const char *name = pmus->pdata[i];
        g_autofree char *list = wl_sysfs_text(machine->root, PMUS "/%s/cpus", name);
        int64_t type = 0;
        if (!list || !wl_sysfs_int(&type, machine->root, PMUS "/%s/type", name))
            continue;
        kinds++;
        g_autoptr(GArray) numbers = wl_parse_cpu_list(list);
        for (guint j = 0; j < numbers->len; j++)
            type_of_cpu[g_array_index(numbers, uint32_t, j)] = (uint32_t)type;
    }
    for (guint i = 0; kinds > 1 && i < machine->cpus->len; i++) {
        wl_cpu *cpu = &g_array_index(machine->cpus, wl_cpu, i);
        cpu->pmu_type = type_of_cpu[cpu->number];
    }
}

static char *or_empty(char *text)
{
    return text ? text : g_strdup("");
}

GArray *wl_online_cpus(const char *root)
{
    g_autofree char *online = wl_sysfs_text(root, ONLINE_CPUS);
    return wl_parse_cpu_list(online);
}

char *wl_boot_id(const char *root)
{
    return or_empty(wl_sysfs_text(root, "/proc/sys/kernel/random/boot_id"));
}

wl_machine *wl_machine_new(const char *root, GError **error)
{
    g_autoptr(GArray) numbers = wl_online_cpus(root);
    if (numbers->len == 0) {
        wl_fail(error, WL_ERROR_UNSUPPORTED,
                "cannot read the list of CPUs from %s" ONLINE_CPUS "; mount sysfs on /sys", root);
        return NULL;
    }
    wl_machine *machine = g_new0(wl_machine, 1);
    machine->root = g_strdup(root);
    machine->cpus = g_array_new(FALSE, FALSE, sizeof(wl_cpu));
    for (guint i = 0; i < numbers->len; i++) {
        wl_cpu cpu = {.number = g_array_index(numbers, uint32_t, i)};
        g_array_append_val(machine->cpus, cpu);
    }
    find_core_pmus(machine);
    g_autofree char *present = wl_sysfs_text(root, "/sys/devices/system/cpu/present");
    g_autoptr(GArray) all = wl_parse_cpu_list(present);
    machine->offline_cpus = MAX(all->len, numbers->len) - numbers->len;

    struct utsname system;
    uname(&system);
    machine->arch = g_strdup(system.machine);
    machine->kernel = g_strdup(system.release);
    g_autofree char *cpuinfo = wl_sysfs_text(root, "/proc/cpuinfo");
    machine->cpu_model = or_empty(wl_sysfs_field(cpuinfo, "model name"));
    machine->boot_id = wl_boot_id(root);
    return machine;
}

void wl_machine_free(wl_machine *machine)
{
    g_array_unref(machine->cpus);
    g_free(machine->root);
    g_free(machine->arch);
    g_free(machine->kernel);
    g_free(machine->cpu_model);
    g_free(machine->boot_id);
    g_free(machine);
}
