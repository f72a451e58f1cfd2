/* rings.c: a ring for each CPU, merged through a heap. */
#include "collect/rings.h"

#include <errno.h>
#include <sys/resource.h>

#include "base/error.h"

enum {
    LEAST_RING_BYTES = 64 << 10,
    SHARED_RING_BYTES = 256 << 10, /* half of the kernel's default allowance */
    USUAL_LIMIT_BYTES = 8 << 20,
};

struct wl_rings {
    wl_ring *all;
    guint count;
    wl_ring **heap; /* those with a record to give, the oldest record first */
    guint heap_size;
};

static void close_all(wl_rings *rings)
{
    while (rings->count > 0)
        wl_ring_close(&rings->all[--rings->count]);
}

static int open_all(wl_rings *rings, const wl_machine *machine, uint64_t size_bytes)
{
    for (guint i = 0; i < machine->cpus->len; i++) {
        int cause = wl_ring_open(&rings->all[rings->count++], wl_machine_cpu(machine, i)->number,
                                 size_bytes);
        if (cause) {
            close_all(rings);
            return cause;
        }
    }
    return 0;
}

/* Rings are paid first from an allowance that all of a user's recordings share, and then from this
 * process's own limit. With no such limit to fall back on, a second recording needs some left. */
static uint64_t fair_share(const wl_machine *machine, uint64_t wanted_bytes)
{
    struct rlimit own;
    getrlimit(RLIMIT_MEMLOCK, &own);
    bool can_fall_back = geteuid() == 0 || own.rlim_cur / machine->cpus->len >= SHARED_RING_BYTES;
    return can_fall_back || own.rlim_cur >= USUAL_LIMIT_BYTES
               ? wanted_bytes
               : MIN(wanted_bytes, SHARED_RING_BYTES);
}

wl_rings *wl_rings_new(const wl_machine *machine, uint64_t wanted_bytes, GError **error)
{
    wl_rings *rings = g_new0(wl_rings, 1);
    rings->all = g_new0(wl_ring, machine->cpus->len);
    rings->heap = g_new0(wl_ring *, machine->cpus->len);
    int cause = EPERM;
    wanted_bytes = fair_share(machine, wanted_bytes);
    for (uint64_t size_bytes = wanted_bytes;
         (cause == EPERM || cause == ENOMEM) && size_bytes >= LEAST_RING_BYTES; size_bytes /= 2)
        cause = open_all(rings, machine, size_bytes);
    if (!cause)
        return rings;
    wl_rings_free(rings);
    wl_fail(error, WL_ERROR_PERMISSION, "cannot set up the sample buffers: %s; %s",
            g_strerror(cause),
            cause == EMFILE ? "raise the limit on open files with 'ulimit -n'"
                            : "end other recordings, or raise the limit on locked memory with "
                              "'ulimit -l' or kernel.perf_event_mlock_kb");
    return NULL;
}

void wl_rings_free(wl_rings *rings)
{
    close_all(rings);
    g_free(rings->heap);
    g_free(rings->all);
    g_free(rings);
}

const wl_ring *wl_rings_at(const wl_rings *rings, guint index)
{
    return &rings->all[index];
}

static void sift_down(wl_rings *rings, guint at)
{
    wl_ring **heap = rings->heap;
    for (guint child; (child = 2 * at + 1) < rings->heap_size; at = child) {
        if (child + 1 < rings->heap_size &&
            heap[child + 1]->record.time_ns < heap[child]->record.time_ns)
            child++;
        if (heap[at]->record.time_ns <= heap[child]->record.time_ns)
            return;
        wl_ring *later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

static bool has_record_by(wl_ring *ring, uint64_t until_ns)
{
    return wl_ring_peek(ring) && ring->record.time_ns <= until_ns;
}

void wl_rings_drain(wl_rings *rings, uint64_t until_ns, wl_record_handler handle, void *context)
{
    for (guint i = 0; i < rings->count; i++) {
        wl_ring_refresh(&rings->all[i]);
        if (has_record_by(&rings->all[i], until_ns))
            rings->heap[rings->heap_size++] = &rings->all[i];
    }
    for (guint i = rings->heap_size / 2; i-- > 0;)
        sift_down(rings, i);
    while (rings->heap_size > 0) {
        wl_ring *oldest = rings->heap[0];
        handle(context, (guint)(oldest - rings->all), &oldest->record);
        wl_ring_pop(oldest);
        if (!has_record_by(oldest, until_ns))
            rings->heap[0] = rings->heap[--rings->heap_size];
        sift_down(rings, 0);
    }
}
