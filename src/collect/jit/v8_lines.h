/* v8_lines.h: the lines and inlined functions of code that V8 has optimised, from its heap. */
#pragma once

#include "collect/jit/code_lines.h"
#include "platform/elf_file.h"

typedef struct wl_v8_lines wl_v8_lines;

/* NULL if the file is no V8 that describes itself. Borrows `memory`. */
wl_v8_lines *wl_v8_lines_new(const wl_elf_file *file, int memory);
void wl_v8_lines_free(wl_v8_lines *v8);

/* Whether the heap shows that the code listed at `start` has been freed. V8's map does not say so,
 * and leaves out the regular expressions that may take its place. */
bool wl_v8_code_is_gone(wl_v8_lines *v8, uint64_t start, uint64_t size);

/* Adds the lines of the code at `start`. It fails, and adds none, unless the heap has optimised
 * code there whose function has the same name, file and first line as `listed`. */
bool wl_v8_lines_read(wl_v8_lines *v8, uint64_t start, const wl_code_name *listed,
                      wl_code_lines *lines);
