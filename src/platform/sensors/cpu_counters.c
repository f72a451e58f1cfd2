/* cpu_counters.c: free-running counters of one CPU, read together. */
#include "platform/sensors/cpu_counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform/sysfs.h"

struct wl_cpu_counters {
    uint32_t cpu;
    int count, last_leader;
    int fds[WL_MOST_CPU_COUNTERS]; /* each group's leader, followed by its members */
};

wl_cpu_counters *wl_cpu_counters_new(uint32_t cpu)
{
    wl_cpu_counters *counters = g_new0(wl_cpu_counters, 1);
    counters->cpu = cpu;
    return counters;
}

void wl_cpu_counters_free(wl_cpu_counters *counters)
{
    for (int i = counters->count; i-- > 0;)
        close(counters->fds[i]);
    g_free(counters);
}

static int open_in_group(const struct perf_event_attr *attr, uint32_t cpu, int leader_fd)
{
    return (int)syscall(SYS_perf_event_open, attr, -1, cpu, leader_fd, PERF_FLAG_FD_CLOEXEC);
}

int wl_cpu_counters_add(wl_cpu_counters *counters, const char *root, const char *pmu,
                        const char *event)
{
    g_autofree char *terms = wl_sysfs_text(root, WL_PMU_FOLDER "/events/%s", pmu, event);
    int64_t type = 0;
    if (!terms || !g_str_has_prefix(terms, "event=") ||
        !wl_sysfs_int(&type, root, WL_PMU_FOLDER "/type", pmu) ||
        counters->count == WL_MOST_CPU_COUNTERS) {
        errno = ENOENT;
        return -1;
    }
    struct perf_event_attr attr = {
        .size = sizeof attr,
        .type = (uint32_t)type,
        .config = g_ascii_strtoull(terms + strlen("event="), NULL, 0),
        .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_RUNNING,
    };
    int fd = counters->count
                 ? open_in_group(&attr, counters->cpu, counters->fds[counters->last_leader])
                 : -1;
    if (fd < 0) {
        fd = open_in_group(&attr, counters->cpu, -1);
        if (fd < 0)
            return -1;
        counters->last_leader = counters->count;
    }
    counters->fds[counters->count] = fd;
    return counters->count++;
}

bool wl_cpu_counters_read(const wl_cpu_counters *counters, wl_cpu_counts *counts)
{
    for (int at = 0; at < counters->count;) {
        struct {
            uint64_t members;
            uint64_t running_ns;
            uint64_t values[WL_MOST_CPU_COUNTERS];
        } group = {0};
        if (read(counters->fds[at], &group, sizeof group) <= 0 || group.members == 0 ||
            group.members > (uint64_t)(counters->count - at))
            return false;
        memcpy(&counts->counts[at], group.values, group.members * sizeof *group.values);
        counts->time_ns = group.running_ns;
        at += (int)group.members;
    }
    return true;
}
