/* jitdump.h: the records of a jit-PID.dump file.
 *
 * The format is in Linux's tools/perf/Documentation/jitdump-specification.txt. Everything that
 * these functions give is borrowed from the cursor's bytes. */
#pragma once

#include "base/cursor.h"
#include "collect/jit/parse_status.h"

enum {
    WL_JITDUMP_MOST_RECORD_BYTES = 16 << 20
};

typedef struct {
    bool has_cycle_times; /* its times are the CPU's counter, not CLOCK_MONOTONIC */
    uint64_t line_skew;   /* how far past its code the writer puts each line's address */
} wl_jitdump_header;

typedef enum {
    WL_JITDUMP_LOAD = 0,
    WL_JITDUMP_MOVE = 1,
    WL_JITDUMP_LINES = 2, /* comes before the load of its code */
} wl_jitdump_kind;

typedef struct {
    uint32_t kind; /* wl_jitdump_kind; other kinds have only a time */
    uint64_t time_ns;
    uint64_t start;
    uint64_t size;      /* of a load or a move; start + size does not wrap */
    uint64_t old_start; /* of a move */
    const char *name;   /* of a load */
    wl_bytes body;      /* a load's code, which the writer may leave out, or the lines */
    uint64_t line_count;
} wl_jitdump_record;

typedef struct {
    uint64_t address;
    uint32_t line;
    const char *file;
} wl_jitdump_line;

wl_parse_status wl_jitdump_read_header(wl_cursor *file, wl_jitdump_header *header);
wl_parse_status wl_jitdump_next(wl_cursor *file, wl_jitdump_record *record);

/* Reads one of a record's `line_count` lines. `line` must hold the one before, or be zeroed.
 * `v8_script` is what V8 calls the code's script, or NULL for another writer. */
bool wl_jitdump_next_line(wl_cursor *body, const char *v8_script, wl_jitdump_line *line);
