/* listed_frames.h: gives the code that a process lists its frames and names in the capture. */
#pragma once

#include "collect/jit/jit.h"
#include "collect/jit/listing.h"

typedef struct wl_listed_frames wl_listed_frames;

/* Stacks, by the innermost generated code in each. */
typedef struct {
    uint64_t named;
    uint64_t without_lines; /* JavaScript whose time is put on the first line of its function */
} wl_listed_counts;

/* Borrows the listing, and adds a module. `v8_file` is the binary that holds V8, or NULL. */
wl_listed_frames *wl_listed_frames_new(wl_jit *jit, const wl_listing *listing, uint32_t pid,
                                       const char *module_name, const wl_elf_file *v8_file);
void wl_listed_frames_free(wl_listed_frames *frames);

/* Never NULL: code that is not listed has a frame with no name. It lasts until the next call. */
const wl_code_site *wl_listed_frames_site(wl_listed_frames *frames, uint64_t address,
                                          uint64_t time_ns, bool is_innermost);

/* Call it when the listing has grown. A JIT that buffers its writes lists code after it has run. */
void wl_listed_frames_catch_up(wl_listed_frames *frames);

wl_listed_counts wl_listed_frames_counts(const wl_listed_frames *frames);
