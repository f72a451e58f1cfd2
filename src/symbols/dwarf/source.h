/* source.h: the source files and lines of compilation units. */
#pragma once

#include "symbols/dwarf/unit.h"

typedef struct wl_sources wl_sources;

typedef struct {
    const char *file; /* NULL, with line 0, if unknown */
    uint32_t line;
    uint64_t next_address; /* the line stays the same up to here, at least */
} wl_line;

wl_sources *wl_sources_new(wl_binary_context *context);
void wl_sources_free(wl_sources *sources);

/* The path that an attribute such as DW_AT_decl_file names, or NULL. */
const char *wl_sources_file(wl_sources *sources, wl_unit *unit, Dwarf_Die *entry, unsigned name);

wl_line wl_sources_line(wl_sources *sources, wl_unit *unit, uint64_t address);
