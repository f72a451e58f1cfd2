/* perf_map.h: the lines of /tmp/perf-PID.map: "START SIZE NAME", with the numbers in hex. */
#pragma once

#include "base/cursor.h"
#include "collect/jit/parse_status.h"

enum {
    WL_PERF_MAP_MOST_LINE_BYTES = 1 << 20
};

typedef struct {
    uint64_t start;
    uint64_t size; /* may be 0; start + size does not wrap */
    wl_bytes name; /* borrowed from the cursor; not empty */
} wl_perf_map_entry;

/* Reads one line. A line is whole only with its line feed. */
wl_parse_status wl_perf_map_next(wl_cursor *text, wl_perf_map_entry *entry);
