/* address_space.h: which module a process has at each address. */
#pragma once

#include "collect/modules.h"

typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t offset; /* of `start` in the module */
    wl_module *module;
} wl_mapping;

/* Adds a mapping to an array of them that is sorted and free of overlaps. It replaces whatever it
 * covers, because the kernel does not report munmap. */
void wl_address_space_map(GArray *mappings, wl_mapping mapping);

/* NULL if nothing is mapped there. */
const wl_mapping *wl_address_space_find(const GArray *mappings, uint64_t address);
