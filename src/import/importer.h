/* importer.h: what reads one kind of file. Each is a row of the table in import.c. */
#pragma once

#include "import/import.h"

typedef struct {
    const char *path;
    int fd; /* a regular file, at its start */
    wl_sink sink;
    wl_import_totals *totals; /* to fill in, but for the warnings */
} wl_import_job;

typedef struct {
    const char *description;
    /* `head` is the start of the file, and is never empty. */
    bool (*recognises)(wl_bytes head);
    /* Runs in a process of its own; see isolate.h. */
    bool (*read)(const wl_import_job *job, GError **error);
} wl_importer;

extern const wl_importer wl_importer_trace_dat, wl_importer_trace_text;

static inline bool wl_bytes_start_with(wl_bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}
