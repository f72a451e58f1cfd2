/* perf_access.c: what the kernel lets this user do with perf events. */
#include "platform/perf_access.h"

#include <errno.h>
#include <sys/syscall.h>

#include "base/error.h"
#include "base/fd.h"
#include "platform/sysfs.h"

/* The highest kernel.perf_event_paranoid that allows each scope. */
static const int paranoid_needed[] = {
    [WL_PERF_OWN_TASKS] = 2,
    [WL_PERF_KERNEL] = 1,
    [WL_PERF_SYSTEM] = 0,
};

int wl_perf_open(const struct perf_event_attr *attr, int pid, int cpu)
{
    struct perf_event_attr sized = *attr;
    sized.size = sizeof sized;
    return (int)syscall(SYS_perf_event_open, &sized, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

int wl_perf_try_scope(const wl_machine *machine, wl_perf_scope scope)
{
    struct perf_event_attr attr = {
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .disabled = 1,
        .exclude_kernel = scope == WL_PERF_OWN_TASKS,
        .exclude_hv = 1,
    };
    g_auto(wl_fd) fd = scope == WL_PERF_SYSTEM
                           ? wl_perf_open(&attr, -1, (int)wl_machine_cpu(machine, 0)->number)
                           : wl_perf_open(&attr, 0, -1);
    return fd < 0 ? errno : 0;
}

void wl_perf_explain(const wl_machine *machine, wl_perf_scope scope, int cause, char **reason,
                     char **remedy)
{
    int64_t paranoid = 0;
    bool has_perf = wl_sysfs_int(&paranoid, machine->root, "/proc/sys/kernel/perf_event_paranoid");
    if (cause == EACCES && has_perf && paranoid > paranoid_needed[scope] && geteuid() != 0) {
        *reason = g_strdup_printf("kernel.perf_event_paranoid is %d", (int)paranoid);
        *remedy = g_strdup_printf("run as root, or run 'sudo sysctl kernel.perf_event_paranoid=%d'",
                                  paranoid_needed[scope]);
        return;
    }
    *reason = g_strdup_printf("perf_event_open failed (%s)", g_strerror(cause));
    if (cause == EMFILE)
        *remedy = g_strdup("raise the limit on open files with 'ulimit -n'");
    else if (has_perf)
        *remedy = g_strdup("a container or security policy forbids it; with Docker, add "
                           "'--cap-add PERFMON'");
    else
        *remedy = g_strdup("use a kernel built with CONFIG_PERF_EVENTS");
}

bool wl_perf_require(const wl_machine *machine, wl_perf_scope scope, const char *goal,
                     GError **error)
{
    int cause = wl_perf_try_scope(machine, scope);
    if (!cause)
        return true;
    g_autofree char *reason = NULL, *remedy = NULL;
    wl_perf_explain(machine, scope, cause, &reason, &remedy);
    return wl_fail(error, WL_ERROR_PERMISSION, "cannot %s: %s; %s", goal, reason, remedy);
}

bool wl_perf_has_cycles(void)
{
    /* Sampled, because some PMUs count but cannot interrupt; read, because some hypervisors accept
     * the event and count nothing. */
    struct perf_event_attr attr = {
        .type = PERF_TYPE_HARDWARE,
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .sample_period = INT32_MAX,
        .read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    g_auto(wl_fd) fd = wl_perf_open(&attr, 0, -1);
    struct {
        uint64_t count;
        uint64_t running_ns;
    } reading;
    if (fd < 0 || read(fd, &reading, sizeof reading) != sizeof reading)
        return false;
    /* With two kinds of core, the event does not run while this thread is on the other kind. */
    return reading.count > 0 || reading.running_ns == 0;
}
