/* rings.h: a ring for each CPU, read as one stream in time order. */
#pragma once

#include "collect/ring.h"
#include "platform/machine.h"

typedef struct wl_rings wl_rings;

/* Makes each ring as near to `wanted_bytes` as the limit on locked memory allows. */
wl_rings *wl_rings_new(const wl_machine *machine, uint64_t wanted_bytes, GError **error);
void wl_rings_free(wl_rings *rings);

/* By position in the machine's list of CPUs. */
const wl_ring *wl_rings_at(const wl_rings *rings, guint index);

typedef void (*wl_record_handler)(void *context, guint ring_index, const wl_perf_record *record);

/* Passes on every record up to a time that has already come. Later ones must wait, since another
 * CPU may yet write one that comes before them. */
void wl_rings_drain(wl_rings *rings, uint64_t until_ns, wl_record_handler handle, void *context);
