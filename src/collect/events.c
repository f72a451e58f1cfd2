/* events.c: opens the perf events that sources ask for, and hands each its records. */
#include "collect/events.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "base/error.h"
#include "base/index.h"
#include "capture/note.h"
#include "collect/rings.h"
#include "platform/clock.h"
#include "platform/perf_access.h"

enum {
    SMALL_RING_BYTES = 512 << 10,
    LARGE_RING_BYTES = 32 << 20,
    ALL_RINGS_BYTES = 512 << 20,
    RING_MS = 100, /* how long the recorder may be kept from running before samples are lost */
    LEAST_SAMPLES_IN_RING = 8,
    SAMPLE_BYTES = 256, /* without its stack */
    MOST_ATTACH_ROUNDS = 8,
    THREADS_BETWEEN_DRAINS = 64,
    SPARE_DESCRIPTORS = 200, /* for binaries, debug files and the like */
};

typedef struct {
    guint request, cpu_index;
} owner;

struct wl_events {
    const wl_machine *machine;
    const wl_target *target;
    wl_tasks *tasks;
    wl_sink sink;
    wl_rings *rings;
    GArray *requests; /* wl_event_request */
    GArray *fds;      /* int */
    wl_index *ids;    /* the kernel's id of each event, in the order of `fds` */
    GArray *owners;   /* owner, likewise */
    uint64_t lost;
    bool was_throttled;
};

wl_events *wl_events_new(const wl_machine *machine, const wl_target *target, wl_tasks *tasks,
                         wl_sink sink)
{
    wl_events *events = g_new0(wl_events, 1);
    *events = (wl_events){.machine = machine, .target = target, .tasks = tasks, .sink = sink};
    events->requests = g_array_new(FALSE, FALSE, sizeof(wl_event_request));
    events->fds = g_array_new(FALSE, FALSE, sizeof(wl_fd));
    g_array_set_clear_func(events->fds, (GDestroyNotify)wl_fd_clear);
    events->ids = wl_index_new();
    events->owners = g_array_new(FALSE, FALSE, sizeof(owner));
    return events;
}

void wl_events_free(wl_events *events)
{
    g_array_unref(events->fds);
    g_clear_pointer(&events->rings, wl_rings_free);
    g_array_unref(events->requests);
    wl_index_free(events->ids);
    g_array_unref(events->owners);
    g_free(events);
}

static wl_event_request *request_at(const wl_events *events, guint index)
{
    return &g_array_index(events->requests, wl_event_request, index);
}

void wl_events_request(wl_events *events, const wl_event_request *request)
{
    wl_event_request full = *request;
    full.is_system_wide |= events->target->kind == WL_TARGET_SYSTEM;
    full.attr.sample_type |= WL_COMMON_SAMPLE_TYPE;
    full.attr.sample_id_all = 1;
    full.attr.read_format = PERF_FORMAT_LOST;
    full.attr.use_clockid = 1;
    full.attr.clockid = CLOCK_MONOTONIC;
    full.attr.inherit = !full.is_system_wide;
    full.attr.enable_on_exec = !full.is_system_wide && events->target->kind == WL_TARGET_COMMAND;
    full.attr.disabled = 1; /* until it has a ring */
    g_array_append_val(events->requests, full);
}

/* One event, of the widest reach, also reports what tasks map, start and end. */
static void request_task_records(wl_events *events)
{
    wl_event_request *widest = request_at(events, 0);
    for (guint i = 1; i < events->requests->len && !widest->is_system_wide; i++)
        if (request_at(events, i)->is_system_wide)
            widest = request_at(events, i);
    struct perf_event_attr *attr = &widest->attr;
    attr->mmap = attr->mmap2 = attr->build_id = attr->comm = attr->comm_exec = attr->task = 1;
}

static uint64_t wanted_ring_bytes(const wl_events *events)
{
    uint64_t bytes_per_s = 0;
    for (guint i = 0; i < events->requests->len; i++) {
        const wl_event_request *request = request_at(events, i);
        bytes_per_s += request->samples_per_s * (SAMPLE_BYTES + request->attr.sample_stack_user);
    }
    uint64_t size_bytes = SMALL_RING_BYTES;
    while (size_bytes < bytes_per_s * RING_MS / 1000 && size_bytes < LARGE_RING_BYTES &&
           size_bytes * 2 * events->machine->cpus->len <= ALL_RINGS_BYTES)
        size_bytes *= 2;
    return size_bytes;
}

static void fit_stacks_to_rings(wl_events *events)
{
    uint64_t ring_bytes = wl_rings_at(events->rings, 0)->size_bytes;
    uint32_t most_bytes = (uint32_t)(ring_bytes / LEAST_SAMPLES_IN_RING);
    bool is_reduced = false;
    for (guint i = 0; i < events->requests->len; i++) {
        struct perf_event_attr *attr = &request_at(events, i)->attr;
        is_reduced |= attr->sample_stack_user > most_bytes;
        attr->sample_stack_user = MIN(attr->sample_stack_user, most_bytes);
    }
    if (is_reduced || (ring_bytes <= SMALL_RING_BYTES && ring_bytes < wanted_ring_bytes(events)))
        wl_put_note(events->sink, is_reduced ? WL_NOTE_WARNING : WL_NOTE_INFO, "small-buffers",
                    "The limit on locked memory left %" PRIu64 " KB of buffer for each CPU, and "
                    "room to unwind %u KB of each stack. Raise it with 'ulimit -l' or "
                    "kernel.perf_event_mlock_kb.",
                    ring_bytes / 1024, most_bytes / 1024);
}

static int open_adapted(struct perf_event_attr *attr, int tid, const wl_cpu *cpu)
{
    /* With two kinds of core, each has a PMU of its own, named in the upper half of the config. */
    struct perf_event_attr on_own_pmu = *attr;
    on_own_pmu.config |= (uint64_t)cpu->pmu_type << 32;
    int fd = attr->type == PERF_TYPE_HARDWARE && cpu->pmu_type
                 ? wl_perf_open(&on_own_pmu, tid, (int)cpu->number)
                 : -1;
    if (fd < 0)
        fd = wl_perf_open(attr, tid, (int)cpu->number);
    if (fd >= 0 || errno != EINVAL || (!attr->read_format && !attr->build_id))
        return fd;
    if (attr->read_format)
        attr->read_format = 0; /* the count of losses came in Linux 6.0 */
    else
        attr->build_id = 0; /* and this in 5.12 */
    return open_adapted(attr, tid, cpu);
}

/* These two return 0 or the errno. */
static int open_one(wl_events *events, owner place, int tid)
{
    wl_event_request *request = request_at(events, place.request);
    g_auto(wl_fd) fd =
        open_adapted(&request->attr, tid, wl_machine_cpu(events->machine, place.cpu_index));
    if (fd < 0)
        return errno;
    if (request->filter)
        ioctl(fd, PERF_EVENT_IOC_SET_FILTER, request->filter); /* it only saves work */
    uint64_t id = 0;
    if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, wl_rings_at(events->rings, place.cpu_index)->fd) !=
            0 ||
        ioctl(fd, PERF_EVENT_IOC_ID, &id) != 0 ||
        (!request->attr.enable_on_exec && ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) != 0))
        return errno;
    wl_index_add(events->ids, id, 0);
    g_array_append_val(events->owners, place);
    g_array_append_val(events->fds, fd);
    fd = -1;
    return 0;
}

static int open_on_each_cpu(wl_events *events, guint request_index, int tid)
{
    int cause = 0;
    for (guint i = 0; i < events->machine->cpus->len && !cause; i++)
        cause = open_one(events, (owner){request_index, i}, tid);
    return cause;
}

bool wl_events_reopen(wl_events *events, guint cpu_index)
{
    for (guint i = 0, count = events->fds->len; i < count; i++) {
        owner place = g_array_index(events->owners, owner, i);
        if (place.cpu_index != cpu_index || !request_at(events, place.request)->is_system_wide ||
            g_array_index(events->fds, wl_fd, i) < 0)
            continue;
        ioctl(g_array_index(events->fds, wl_fd, i), PERF_EVENT_IOC_DISABLE, 0);
        if (open_one(events, place, -1))
            return false;
        wl_fd_clear(&g_array_index(events->fds, wl_fd, i));
    }
    return true;
}

static bool fail_for_descriptors(const wl_events *events, guint threads, GError **error)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    guint cpus = events->machine->cpus->len;
    return wl_fail(error, WL_ERROR_PERMISSION,
                   "cannot follow %u thread(s) on %u CPUs under a limit of %ju open files; raise "
                   "it with 'ulimit -n %u'",
                   threads, cpus, (uintmax_t)limit.rlim_cur,
                   (threads * events->requests->len + 1) * cpus + SPARE_DESCRIPTORS);
}

static bool fail_to_open(const wl_events *events, const wl_event_request *request, int cause,
                         guint threads, GError **error)
{
    if (cause == EMFILE)
        return fail_for_descriptors(events, threads, error);
    if ((cause == EACCES || cause == EPERM) && events->target->kind == WL_TARGET_PROCESS)
        return wl_fail(error, WL_ERROR_PERMISSION,
                       "cannot attach to %s: it belongs to another user or is privileged; run "
                       "wattline as that user, or as root",
                       events->target->description);
    return wl_fail(error, WL_ERROR_UNSUPPORTED,
                   "cannot open the event %s: %s; 'wattline doctor' shows what this machine allows",
                   request->name, g_strerror(cause));
}

/* A tid of -1 opens the system-wide requests, and any other the rest. */
static bool open_requests(wl_events *events, int tid, guint threads, GError **error)
{
    for (guint i = 0; i < events->requests->len; i++) {
        if (request_at(events, i)->is_system_wide != (tid == -1))
            continue;
        int cause = open_on_each_cpu(events, i, tid);
        if (cause && cause != ESRCH) /* a thread may exit at any time */
            return fail_to_open(events, request_at(events, i), cause, threads, error);
    }
    return true;
}

/* A thread that starts after its creator got events inherits them, and must not get a second set.
 * Its fork record tells it from one that started just before. */
static bool attach(wl_events *events, GError **error)
{
    uint32_t pid = events->target->pid;
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    bool found_more = true;
    for (int round = 0; found_more && round < MOST_ATTACH_ROUNDS; round++) {
        g_autoptr(GArray) tids = wl_procfs_threads(pid);
        wl_events_drain(events, wl_now_ns());
        found_more = false;
        for (guint i = 0; i < tids->len; i++) {
            uint32_t tid = g_array_index(tids, uint32_t, i);
            if ((round > 0 && wl_tasks_find(events->tasks, tid)) ||
                !g_hash_table_add(opened, GUINT_TO_POINTER(tid)))
                continue;
            found_more = true;
            if (!open_requests(events, (int)tid, tids->len, error))
                return false;
            if (i % THREADS_BETWEEN_DRAINS == THREADS_BETWEEN_DRAINS - 1)
                wl_events_drain(events, wl_now_ns());
        }
    }
    wl_tasks_scan(events->tasks, pid);
    return true;
}

static bool open_system_wide(wl_events *events, GError **error)
{
    if (!open_requests(events, -1, 1, error))
        return false;
    if (events->fds->len == 0)
        return true;
    g_autoptr(GArray) pids = wl_procfs_processes();
    for (guint i = 0; i < pids->len; i++) {
        wl_tasks_scan(events->tasks, g_array_index(pids, uint32_t, i));
        wl_events_drain(events, wl_now_ns());
    }
    return true;
}

bool wl_events_open(wl_events *events, GError **error)
{
    if (events->requests->len == 0)
        return true;
    events->rings = wl_rings_new(events->machine, wanted_ring_bytes(events), error);
    if (!events->rings)
        return false;
    fit_stacks_to_rings(events);
    request_task_records(events);
    if (!open_system_wide(events, error))
        return false;
    if (events->target->kind == WL_TARGET_PROCESS)
        return attach(events, error);
    return events->target->kind == WL_TARGET_SYSTEM ||
           open_requests(events, (int)events->target->pid, 1, error);
}

void wl_events_add_descriptors(const wl_events *events, GArray *descriptors)
{
    for (guint i = 0; events->rings && i < events->machine->cpus->len; i++) {
        struct pollfd ring = {.fd = wl_rings_at(events->rings, i)->fd, .events = POLLIN};
        g_array_append_val(descriptors, ring);
    }
}

static void deliver_sample(wl_events *events, guint cpu_index, const wl_perf_record *record)
{
    uint32_t number = wl_index_find(events->ids, record->id, 0);
    if (number == WL_INDEX_NONE)
        return;
    const wl_event_request *request =
        request_at(events, g_array_index(events->owners, owner, number).request);
    wl_sample sample;
    sample.cpu_index = cpu_index;
    sample.cpu = wl_machine_cpu(events->machine, cpu_index)->number;
    if (wl_sample_parse(&sample, record, request->attr.sample_type))
        request->on_sample(request->context, &sample);
    else
        events->lost++;
}

static void deliver(void *context, guint cpu_index, const wl_perf_record *record)
{
    wl_events *events = context;
    if (record->type == PERF_RECORD_SAMPLE) {
        deliver_sample(events, cpu_index, record);
        return;
    }
    if (record->type == PERF_RECORD_LOST) {
        wl_cursor body = record->body;
        wl_cursor_u64(&body); /* id */
        events->lost += wl_cursor_u64(&body);
    } else if (record->type == PERF_RECORD_THROTTLE && !events->was_throttled) {
        events->was_throttled = true;
        wl_put_note(events->sink, WL_NOTE_WARNING, "throttled",
                    "The kernel held back some samples, because they came too fast. Record at a "
                    "lower rate with -F, or raise kernel.perf_event_max_sample_rate.");
    }
    wl_tasks_update(events->tasks, record);
    for (guint i = 0; i < events->requests->len; i++)
        if (request_at(events, i)->on_other)
            request_at(events, i)->on_other(request_at(events, i)->context, cpu_index, record);
}

void wl_events_drain(wl_events *events, uint64_t until_ns)
{
    if (events->rings)
        wl_rings_drain(events->rings, until_ns, deliver, events);
}

void wl_events_stop(wl_events *events)
{
    /* A loss is only announced before the next record that fits, and there may be none. */
    uint64_t lost = 0;
    for (guint i = 0; i < events->fds->len; i++) {
        ioctl(g_array_index(events->fds, wl_fd, i), PERF_EVENT_IOC_DISABLE, 0);
        uint64_t count_and_lost[2];
        if (read(g_array_index(events->fds, wl_fd, i), count_and_lost, sizeof count_and_lost) ==
            sizeof count_and_lost)
            lost += count_and_lost[1];
    }
    events->lost = MAX(events->lost, lost);
}

uint64_t wl_events_lost(const wl_events *events)
{
    return events->lost;
}
