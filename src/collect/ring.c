/* ring.c: the buffer in which the kernel leaves one CPU's perf records. */
#include "collect/ring.h"

#include <errno.h>
#include <sys/mman.h>
#include <time.h>

#include "platform/perf_access.h"

enum {
    HEADER_BYTES = sizeof(struct perf_event_header),
    TRAILER_BYTES = 24,
};

int wl_ring_open(wl_ring *ring, uint32_t cpu, uint64_t size_bytes)
{
    /* The owner is an event of our own that never fires. One of the target's would hang up when
     * its thread exits, and could not be polled for the other threads any more. */
    struct perf_event_attr owner = {
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .disabled = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC,
        .watermark = 1,
        .wakeup_watermark = (uint32_t)(size_bytes / 4),
    };
    *ring = (wl_ring){.fd = wl_perf_open(&owner, 0, (int)cpu), .cpu = cpu};
    if (ring->fd < 0)
        return errno;
    size_t page_bytes = (size_t)getpagesize();
    uint8_t *pages =
        mmap(NULL, page_bytes + size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
    if (pages == MAP_FAILED)
        return errno;
    ring->control = (struct perf_event_mmap_page *)pages;
    ring->data = pages + page_bytes;
    ring->size_bytes = size_bytes;
    ring->unwrapped = g_malloc(UINT16_MAX);
    return 0;
}

void wl_ring_close(wl_ring *ring)
{
    if (ring->control)
        munmap(ring->control, (size_t)getpagesize() + ring->size_bytes);
    wl_fd_clear(&ring->fd);
    g_free(ring->unwrapped);
}

void wl_ring_refresh(wl_ring *ring)
{
    ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static const uint8_t *contiguous(wl_ring *ring, uint64_t at, size_t size)
{
    size_t before_end = ring->size_bytes - at;
    if (size <= before_end)
        return ring->data + at;
    memcpy(ring->unwrapped, ring->data + at, before_end);
    memcpy(ring->unwrapped + before_end, ring->data, size - before_end);
    return ring->unwrapped;
}

static void read_task_and_time(wl_cursor *fields, wl_perf_record *record)
{
    record->pid = wl_cursor_u32(fields);
    record->tid = wl_cursor_u32(fields);
    record->time_ns = wl_cursor_u64(fields);
}

static void parse_body(wl_cursor fields, wl_perf_record *record)
{
    if (record->type == PERF_RECORD_SAMPLE) {
        record->id = wl_cursor_u64(&fields);
        record->ip = wl_cursor_u64(&fields);
        read_task_and_time(&fields, record);
        record->body = fields;
        return;
    }
    wl_bytes body = wl_cursor_bytes(&fields, fields.left - TRAILER_BYTES);
    record->body = wl_cursor_over(body.data, body.size);
    read_task_and_time(&fields, record);
    record->id = wl_cursor_u64(&fields);
}

bool wl_ring_peek(wl_ring *ring)
{
    if (ring->head - ring->tail < HEADER_BYTES)
        return false;
    /* Records are aligned to eight bytes, so a header never wraps. */
    uint64_t at = ring->tail & (ring->size_bytes - 1);
    wl_cursor header = wl_cursor_over(ring->data + at, HEADER_BYTES);
    ring->record.type = wl_cursor_u32(&header);
    ring->record.misc = wl_cursor_u16(&header);
    ring->record_bytes = wl_cursor_u16(&header);
    if (ring->record_bytes < HEADER_BYTES || ring->record_bytes > ring->head - ring->tail)
        return false;
    /* After a stack come its real size and the next record, far from anything read so far. */
    uint64_t next = at + ring->record_bytes;
    __builtin_prefetch(ring->data + ((next - sizeof(uint64_t)) & (ring->size_bytes - 1)));
    __builtin_prefetch(ring->data + (next & (ring->size_bytes - 1)));
    const uint8_t *bytes = contiguous(ring, at, ring->record_bytes);
    parse_body(wl_cursor_over(bytes + HEADER_BYTES, ring->record_bytes - HEADER_BYTES),
               &ring->record);
    return true;
}

void wl_ring_pop(wl_ring *ring)
{
    ring->tail += ring->record_bytes;
    __atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}
