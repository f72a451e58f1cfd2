/* debug_info.h: inline chains and lines from DWARF.
 *
 * This is the only way into the files under dwarf/, and so to libdw's readers of debug entries and
 * lines. A build that needs no DWARF names can link a wl_debug_info_new that returns NULL. */
#pragma once

#include "symbols/symbol_table.h"

typedef struct wl_debug_info wl_debug_info;

/* The best that this build takes names from: "dwarf", or else "symbols". */
extern const char wl_names_source[];

/* Reads the DWARF in `file`, found at `path`, and borrows every argument. Returns NULL, after
 * noting a problem, if it cannot be read. */
wl_debug_info *wl_debug_info_new(wl_binary_context *context, wl_symbol_table *symbols,
                                 const wl_elf_file *file, const char *path);
void wl_debug_info_free(wl_debug_info *info);

/* Appends the levels (wl_source_location) at an address, innermost first: none if DWARF does not
 * cover it, and one with no function if it has only a line. */
void wl_debug_info_locate(wl_debug_info *info, uint64_t address, GArray *chain);

/* Appends a wl_line_start wherever the line changes in a range. */
void wl_debug_info_lines(wl_debug_info *info, wl_code_range range, GArray *lines);
