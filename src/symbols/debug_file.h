/* debug_file.h: finds the files that hold a binary's separate debug information.
 *
 * A file is returned only if its build id, or failing that its checksum, proves that it belongs. */
#pragma once

#include "symbols/context.h"

/* Both members are the caller's to free, and both are NULL if nothing was found. */
typedef struct {
    wl_elf_file *file;
    char *path;
} wl_debug_file;

void wl_debug_file_clear(wl_debug_file *found);

bool wl_has_dwarf(const wl_elf_file *file);

/* The best file for the binary: one with DWARF, or else one with a symbol table. */
wl_debug_file wl_debug_file_find(wl_binary_context *context);

/* The file into which dwz moved what several debug files share. `name` and `build_id` come from
 * the .gnu_debugaltlink section of the file at `referrer`. */
wl_debug_file wl_debug_file_find_shared(wl_binary_context *context, const char *referrer,
                                        const char *name, const char *build_id);
