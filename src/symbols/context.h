/* context.h: what the readers of one binary share. It outlives them all. */
#pragma once

#include "symbols/binary.h"

typedef struct {
    wl_elf_file *file;
    const char *path;
    wl_debug_search search;
    GStringChunk *strings; /* owns every string that the binary hands out */
    GArray *problems;      /* wl_binary_problem */
} wl_binary_context;

/* A copy of `text` that lives as long as the binary. Equal texts give the same pointer. */
const char *wl_context_keep(wl_binary_context *context, const char *text);

/* Notes a problem, unless one with that code is noted already. `code` is a literal. */
void wl_context_problem(wl_binary_context *context, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
