/* idle_counters.c: the kernel's own totals of each CPU's sleep. */
#include "platform/sensors/idle_counters.h"

#include "base/fd.h"
#include "platform/clock.h"
#include "platform/sensors/attribute.h"
#include "platform/sensors/cpu_power.h"

enum {
    STAT_LINE_BYTES = 256,
    /* After the name: user, nice, system, idle, iowait. */
    IDLE_FIELD = 3,
    IOWAIT_FIELD = 4,
};

typedef struct {
    GArray *states;
    int time_fds[WL_MOST_IDLE_STATES], usage_fds[WL_MOST_IDLE_STATES];
    bool is_listed;
    uint64_t idle_ns;
} cpu_files;

struct wl_idle_counters {
    const wl_machine *machine;
    cpu_files *cpus;
    int stat_fd;
    char *stat;
    size_t stat_size;
    bool has_stat;
};

static void open_cpu(cpu_files *files, const char *root, uint32_t cpu)
{
    files->states = wl_idle_states(root, cpu);
    guint count = 0;
    for (; count < MIN(files->states->len, WL_MOST_IDLE_STATES); count++) {
        g_autofree char *folder =
            g_strdup_printf("%s" WL_CPU_FOLDER "/cpuidle/state%u", root, cpu, count);
        files->time_fds[count] = wl_attribute_open(folder, "time");
        if (files->time_fds[count] < 0)
            break;
        files->usage_fds[count] = wl_attribute_open(folder, "usage");
    }
    g_array_set_size(files->states, count);
}

wl_idle_counters *wl_idle_counters_new(const wl_machine *machine)
{
    wl_idle_counters *counters = g_new0(wl_idle_counters, 1);
    counters->machine = machine;
    counters->cpus = g_new0(cpu_files, machine->cpus->len);
    for (guint i = 0; i < machine->cpus->len; i++)
        open_cpu(&counters->cpus[i], machine->root, wl_machine_cpu(machine, i)->number);
    counters->stat_fd = wl_attribute_open(machine->root, "proc/stat");
    size_t highest = wl_machine_cpu(machine, machine->cpus->len - 1)->number;
    counters->stat_size = (highest + 2) * STAT_LINE_BYTES;
    counters->stat = g_malloc(counters->stat_size);
    return counters;
}

void wl_idle_counters_free(wl_idle_counters *counters)
{
    for (guint i = 0; i < counters->machine->cpus->len; i++) {
        cpu_files *files = &counters->cpus[i];
        for (guint state = 0; state < files->states->len; state++) {
            wl_fd_clear(&files->time_fds[state]);
            wl_fd_clear(&files->usage_fds[state]);
        }
        g_array_unref(files->states);
    }
    wl_fd_clear(&counters->stat_fd);
    g_free(counters->stat);
    g_free(counters->cpus);
    g_free(counters);
}

const GArray *wl_idle_counters_states(const wl_idle_counters *counters, guint cpu_index)
{
    return counters->cpus[cpu_index].states;
}

static bool parse_idle_ns(char *fields, uint64_t *idle_ns)
{
    uint64_t ticks = 0;
    for (int field = 0; field <= IOWAIT_FIELD; field++) {
        char *start = fields;
        uint64_t value = g_ascii_strtoull(start, &fields, 10);
        if (fields == start)
            return false;
        ticks += field >= IDLE_FIELD ? value : 0;
    }
    *idle_ns = ticks * (WL_NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
    return true;
}

bool wl_idle_counters_refresh(wl_idle_counters *counters)
{
    const wl_machine *machine = counters->machine;
    for (guint i = 0; i < machine->cpus->len; i++)
        counters->cpus[i].is_listed = false;
    counters->has_stat = wl_attribute_text(counters->stat_fd, counters->stat, counters->stat_size);
    if (!counters->has_stat)
        return false;
    guint at = 0;
    char *rest = NULL;
    for (char *line = strtok_r(counters->stat, "\n", &rest); line && g_str_has_prefix(line, "cpu");
         line = strtok_r(NULL, "\n", &rest)) {
        char *fields = line + strlen("cpu");
        if (!g_ascii_isdigit(*fields))
            continue;
        uint64_t cpu = g_ascii_strtoull(fields, &fields, 10);
        while (at + 1 < machine->cpus->len && wl_machine_cpu(machine, at)->number < cpu)
            at++;
        if (wl_machine_cpu(machine, at)->number == cpu)
            counters->cpus[at].is_listed = parse_idle_ns(fields, &counters->cpus[at].idle_ns);
    }
    return true;
}

bool wl_idle_counters_read(const wl_idle_counters *counters, guint cpu_index,
                           wl_idle_totals *totals)
{
    const cpu_files *files = &counters->cpus[cpu_index];
    *totals = (wl_idle_totals){
        .has_idle = files->is_listed, .idle_ns = files->idle_ns, .state_count = files->states->len};
    for (size_t i = 0; i < totals->state_count; i++)
        if (!wl_attribute_count(files->time_fds[i], 1000, &totals->time_ns[i]) ||
            !wl_attribute_count(files->usage_fds[i], 1, &totals->usage[i]))
            return false;
    return counters->has_stat ? files->is_listed : totals->state_count > 0;
}
