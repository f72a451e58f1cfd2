/* ring.h: the buffer in which the kernel leaves one CPU's perf records. */
#pragma once

#include <linux/perf_event.h>

#include "base/cursor.h"
#include "base/fd.h"

/* Every event asks for these, so that any record's time and owner can be found without knowing
 * which event wrote it:
 *
 *   sample:  header | id | ip | pid, tid | time | what else its event asked for
 *   others:  header | body | pid, tid | time | id */
#define WL_COMMON_SAMPLE_TYPE                                                                      \
    (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

typedef struct {
    uint32_t type;
    uint16_t misc;
    uint32_t pid, tid; /* of the task that was running */
    uint64_t time_ns;
    uint64_t id; /* of the event */
    uint64_t ip; /* only in a sample */
    wl_cursor body;
} wl_perf_record;

typedef struct {
    wl_fd fd;
    uint32_t cpu;
    struct perf_event_mmap_page *control;
    const uint8_t *data;
    uint64_t size_bytes;
    uint64_t tail, head;
    uint8_t *unwrapped; /* holds a record that crosses the ring's end */
    uint16_t record_bytes;
    wl_perf_record record; /* the oldest, once wl_ring_peek has succeeded */
} wl_ring;

/* `size_bytes` is a power of two. The descriptor polls readable as the ring fills. Returns 0 or the
 * errno; either way the ring must be closed. */
int wl_ring_open(wl_ring *ring, uint32_t cpu, uint64_t size_bytes);
void wl_ring_close(wl_ring *ring);

/* Takes notice of the records written so far. */
void wl_ring_refresh(wl_ring *ring);

/* Parses the oldest record, which stays valid until wl_ring_pop. Fails if there is none. */
bool wl_ring_peek(wl_ring *ring);
void wl_ring_pop(wl_ring *ring);
