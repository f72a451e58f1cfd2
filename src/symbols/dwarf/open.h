/* open.h: opens a file's DWARF, with the part that dwz moved to a shared file. */
#pragma once

#include <elfutils/libdw.h>

#include "symbols/debug_file.h"

typedef struct {
    Dwarf *dwarf;
    Dwarf *shared;
    wl_debug_file shared_file;
} wl_open_dwarf;

/* Fills a zeroed `opened`, which borrows `file`. On failure notes a problem and leaves it zeroed.
 */
bool wl_dwarf_open(wl_open_dwarf *opened, wl_binary_context *context, const wl_elf_file *file,
                   const char *path);
void wl_dwarf_close(wl_open_dwarf *opened);
