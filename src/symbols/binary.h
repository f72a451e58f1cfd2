/* binary.h: names positions in one ELF file: function, file and line, through inlined calls.
 *
 * Nothing is read until a look-up needs it. One thread at a time may use a binary, and every string
 * that it hands out lives as long as the binary does. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "platform/elf_file.h"

typedef struct wl_binary wl_binary;

/* Where to look for separate debug information, beyond the binary's folder and /usr/lib/debug. */
typedef struct {
    const char *const *symbol_dirs; /* ends in NULL; may be NULL */
    bool debuginfod;                /* ask the servers named in DEBUGINFOD_URLS */
} wl_debug_search;

/* One level of an inline chain. Unknown files are NULL and unknown lines 0. Paths are joined to
 * the folder that the compiler ran in, and hold no "." or "x/.." parts. */
typedef struct {
    const char *function; /* demangled; NULL when only the function's bounds are known */
    const char *declared_file;
    uint32_t declared_line;
    const char *file; /* the line being run; in an outer level, the line of the inlined call */
    uint32_t line;
} wl_source_location;

/* The contiguous machine code around a position: its symbol, or else its call-frame entry. */
typedef struct {
    uint64_t address;
    uint64_t offset;
    uint64_t size; /* 0, as are the others, when the bounds are unknown */
} wl_code_range;

/* From `offset` up to the next entry, the code belongs to this line. */
typedef struct {
    uint64_t offset;
    const char *file;
    uint32_t line;
} wl_line_start;

/* Something that the user should know about this binary's names. */
typedef struct {
    const char *code; /* short and stable, such as "dwo-missing" */
    const char *text; /* the file, the cause and the remedy */
} wl_binary_problem;

/* Takes `file`. `path` is where it was loaded from, for finding debug files beside it; it need not
 * exist any more. `search` is borrowed for the binary's life. */
wl_binary *wl_binary_new(wl_elf_file *file, const char *path, const wl_debug_search *search);
void wl_binary_free(wl_binary *binary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_binary, wl_binary_free)

const wl_elf_file *wl_binary_file(const wl_binary *binary);

/* Replaces the content of `chain` (wl_source_location) with the functions that hold a file offset,
 * innermost first and never fewer than one. Returns the code around the offset. */
wl_code_range wl_binary_locate(wl_binary *binary, uint64_t offset, GArray *chain);

/* The symbol that starts exactly at an address, such as a call's target, or NULL. */
const char *wl_binary_symbol_at(wl_binary *binary, uint64_t address);

/* Replaces the content of `lines` (wl_line_start) with the innermost lines of a range, in order. */
void wl_binary_lines(wl_binary *binary, wl_code_range range, GArray *lines);

/* The problems met so far (wl_binary_problem), each once. The array only grows. */
const GArray *wl_binary_problems(const wl_binary *binary);
