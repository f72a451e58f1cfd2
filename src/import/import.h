/* import.h: turns another tool's file into a result. */
#pragma once

#include "capture/writer.h"

typedef struct wl_input wl_input;

/* Opens a file and tells its kind from its content. Fails if no importer reads that kind. */
wl_input *wl_input_open(const char *path, GError **error);
void wl_input_free(wl_input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_input, wl_input_free)

/* Whether a path leads to the input itself, under whatever name. */
bool wl_input_is_at(const wl_input *input, const char *path);

typedef struct {
    uint64_t events;
    uint64_t elapsed_ns;
    uint32_t warnings;
    const char *view; /* the one that shows most of it; a string literal */
} wl_import_totals;

/* Writes the whole result, but does not keep it. It forks, so no other thread may be running. */
bool wl_import(const wl_input *input, wl_writer *writer, wl_import_totals *totals, GError **error);
